#include <fmt/core.h>

#include <cmath>

#include "solver/case/fields.hpp"
#include "solver/case/schema.hpp"
#include "solver/case/survey.hpp"

// What drives the flow: the walls and the forcings.
namespace slabflow {
namespace {

Case::Boundary read_boundary(const Entry& entry, const std::string& field, const Case& setup) {
  const Names kinds{"flux", "value", "gradient"};
  const Section section = entry.section(kinds);
  const std::optional<std::string> given = section.one_of(kinds);
  if (!given) entry.fail("needs one of " + joined(kinds));
  using Kind = Case::Boundary::Kind;
  if (*given == "value") {
    return {Kind::value, read_function(section.need("value"), {"t"}, range_of_field(field), setup)};
  }
  return {*given == "flux" ? Kind::flux : Kind::gradient,
          read_function(section.need(*given), {"t"}, any_number, setup)};
}

/// A gradient of 0 asks for no flux. One that is the initial slope asks to leave that alone.
bool asks_for_no_change(const Function& gradient, const Function& initial, bool at_floor,
                        const Case& setup) {
  const Grid& grid = setup.grid;
  const int k = at_floor ? 0 : grid.nz - 1;
  const double step = grid.dz(k) / (at_floor ? 4 : -4);
  const auto at = [&](double z) { return initial.unchecked({grid.dx() / 2, grid.dy() / 2, z}); };
  const double slope = (at(grid.z_centre(k) + step) - at(grid.z_centre(k))) / step;
  const Interval near = Interval::between(0.9 * slope, 1.1 * slope);
  const auto [least, most] = extremes_of(gradient, setup);
  return least == most && (most == 0 || (std::isfinite(slope) && near.holds(most)));
}

void refuse_idle_boundary(const Entry& entry, const Case::Field& field, bool at_floor,
                          const Case::Wall& wall, const Case& setup) {
  if (setup.physics.diffusivity > 0) return;
  const auto& [kind, amount] = at_floor ? field.bottom : field.top;
  using enum Case::Boundary::Kind;
  if (kind == value && wall.momentum != Case::Wall::Momentum::rough) {
    entry.fail("a `value` has no effect without a rough wall or a physics.diffusivity above 0");
  }
  if (kind == gradient && setup.physics.closure == Closure::none &&
      !asks_for_no_change(amount, field.initial, at_floor, setup)) {
    entry.fail(
        "a `gradient` has no effect without a physics.closure or a physics.diffusivity above 0. "
        "For a wall that lets nothing through, write { flux = 0 }");
  }
}

Case::Wall read_surface(const Section& section, const std::string& side, double cell_height,
                        const Case& setup) {
  Case::Wall wall;
  wall.momentum =
      section.choice<Case::Wall::Momentum>("momentum", {"free-slip", "no-slip", "rough"});
  const Condition rough{wall.momentum == Case::Wall::Momentum::rough,
                        side + ".momentum = \"rough\"",
                        {side + ".momentum"}};
  if (section.applies("roughness", rough)) {
    wall.roughness = section.need("roughness").number(positive);
    if (wall.roughness >= cell_height / 2) {
      section.need("roughness")
          .fail(
              fmt::format("must be below {:g}, half the height of the cell at the wall, but is {}",
                          cell_height / 2, wall.roughness));
    }
  }
  if (section.applies("friction_velocity", rough)) {
    wall.friction_velocity = section.number_if_given("friction_velocity", {1e-12, any_speed.high});
  }

  const Condition stratified{
      setup.thermodynamic_count() > 0, "physics.thermodynamics", {"physics.thermodynamics"}};
  const auto read_coefficient = [&](const char* key, double& value) {
    if (section.applies(key, rough) && section.applies(key, stratified)) {
      value = section.number(key, {0, 100}, value);
    }
  };
  read_coefficient("stable_momentum", wall.stable_momentum);
  read_coefficient("stable_heat", wall.stable_heat);
  return wall;
}

Case::Wall read_wall(const Section& root, const std::string& side, double cell_height,
                     Case::Boundary Case::Field::* boundary, Case& setup) {
  Names keys{"momentum", "roughness", "friction_velocity", "stable_momentum", "stable_heat"};
  for (const std::string& name : scalar_names(setup)) keys.push_back(name);
  const Section section = root.section(side, keys);
  const Case::Wall wall = read_surface(section, side, cell_height, setup);

  Node no_flux;
  no_flux.put("flux", Node::of_number(0));
  for (int n = 0; n < setup.scalar_count(); ++n) {
    Case::Field& field = setup.fields[Case::velocities + n];
    const Entry entry = n < setup.thermodynamic_count() ? section.need(field.name)
                                                        : section.get(field.name, no_flux);
    field.*boundary = read_boundary(entry, field.name, setup);
    refuse_idle_boundary(entry, field, side == "bottom", wall, setup);
  }

  const auto has_value = [&](int n) {
    return (setup.scalar(n).*boundary).kind == Case::Boundary::Kind::value;
  };
  if (wall.momentum == Case::Wall::Momentum::rough &&
      setup.physics.thermodynamics == Thermodynamics::moist && has_value(0) != has_value(1)) {
    section.need("qt").fail("on a rough wall, theta and qt must both have a `value`, or neither");
  }
  return wall;
}

void read_winds(const Section& section, Case& setup) {
  Case::Forcing& forcing = setup.forcing;
  forcing.coriolis = section.number("coriolis", {-1e6, 1e6}, 0);
  const Condition rotation{forcing.coriolis != 0, "forcing.coriolis", {"forcing.coriolis"}};
  const auto geostrophic = [&](const char* key) {
    if (!section.applies(key, rotation)) return Function();
    return read_function(section.get(key, Node::of_number(0)), {"z", "t"}, any_speed, setup);
  };
  forcing.geostrophic_u = geostrophic("geostrophic_u");
  forcing.geostrophic_v = geostrophic("geostrophic_v");

  if (section.one_of({"bulk_velocity", "pressure_gradient"}) == "bulk_velocity") {
    forcing.bulk_velocity = section.need("bulk_velocity").number(any_speed);
  } else {
    forcing.pressure_gradient = read_function(section.get("pressure_gradient", Node::of_number(0)),
                                              {"t"}, any_number, setup);
  }
  const std::vector<double> frame =
      section.get("frame_velocity", Node::of_numbers({0, 0})).numbers(any_speed, 2);
  forcing.frame_velocity = {frame[0], frame[1]};
}

void read_subsidence(const Section& section, bool has_particles, Case& setup) {
  Case::Forcing& forcing = setup.forcing;
  if (const auto entry = section.find("subsidence")) {
    forcing.subsidence = read_function(*entry, {"z", "t"}, any_speed, setup);
  }
  const char* key = "subsidence_moves_wind";
  const Condition subsides{
      forcing.subsidence.has_value(), "forcing.subsidence", {"forcing.subsidence"}};
  if (!section.applies(key, subsides) || !section.has(key)) return;
  forcing.subsidence_moves_wind = section.need(key).flag();
  if (forcing.subsidence_moves_wind) {
    section.erase(key);  // the settings must match those of stored runs, which lack the key
  } else if (setup.scalar_count() == 0 && !has_particles) {
    section.need(key).fail("leaves forcing.subsidence without effect: it has nothing else to move");
  }
}

Case::Sponge read_sponge(const Entry& entry, const Grid& grid) {
  const Section section = entry.section({"start", "rate"});
  const Case::Sponge sponge{section.need("start").number(not_negative),
                            section.need("rate").number(not_negative)};
  if (sponge.start >= grid.height()) {
    section.need("start").fail(
        fmt::format("must be below the domain's top, {}, but is {}", grid.height(), sponge.start));
  }
  return sponge;
}

void read_field_forcings(const Section& section, Case& setup) {
  const Section tendencies = section.section("tendency", forced_names(setup));
  const Section nudgings = section.section("nudging", forced_names(setup));
  for (Case::Field& field : setup.fields) {
    if (const auto tendency = tendencies.find(field.name)) {
      field.tendency = read_function(*tendency, {"z", "t"}, any_number, setup);
    }
    if (const auto entry = nudgings.find(field.name)) {
      const Section nudging = entry->section({"target", "rate"});
      field.nudging = Case::Nudging{
          read_function(nudging.need("target"), {"z", "t"}, range_of_field(field.name), setup),
          read_function(nudging.need("rate"), {"z", "t"}, not_negative, setup)};
    }
  }
  if (tendencies.empty()) section.erase("tendency");
  if (nudgings.empty()) section.erase("nudging");
}

}  // namespace

void read_walls(const Section& root, Case& setup) {
  const Grid& grid = setup.grid;
  setup.bottom = read_wall(root, "bottom", grid.dz(0), &Case::Field::bottom, setup);
  setup.top = read_wall(root, "top", grid.dz(grid.nz - 1), &Case::Field::top, setup);
}

void read_forcing(const Section& root, Case& setup) {
  const Section section =
      root.section("forcing", {"coriolis", "geostrophic_u", "geostrophic_v", "bulk_velocity",
                               "pressure_gradient", "frame_velocity", "subsidence",
                               "subsidence_moves_wind", "sponge", "tendency", "nudging"});
  read_winds(section, setup);
  read_subsidence(section, root.has("particles"), setup);
  if (const auto sponge = section.find("sponge")) {
    setup.forcing.sponge = read_sponge(*sponge, setup.grid);
  }
  read_field_forcings(section, setup);
}

}  // namespace slabflow
