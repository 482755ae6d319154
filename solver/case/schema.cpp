#include "solver/case/schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "solver/case/doubts.hpp"
#include "solver/case/fields.hpp"
#include "solver/case/formula.hpp"
#include "solver/case/stability.hpp"

namespace slabflow {
namespace {

constexpr Range any_length{1e-9, 1e9};

std::vector<double> faces_from_formula(const Entry& entry, int nz) {
  if (!entry.uses_variables({"s"})) entry.fail("must depend on s, which runs from 0 to 1");
  Formula formula(entry.text(), entry.origin());
  std::vector<double> faces(nz + 1);
  for (int k = 0; k <= nz; ++k) faces[k] = formula(std::array{static_cast<double>(k) / nz});
  return faces;
}

std::vector<double> read_faces(const Entry& entry, int nz, double height) {
  std::vector<double> faces = entry.is(Node::Kind::text) ? faces_from_formula(entry, nz)
                                                         : entry.numbers(any_number, nz + 1);
  const Range rounding{-1e-6 * height, 1e-6 * height};
  if (!rounding.holds(faces.front()) || !rounding.holds(faces.back() - height)) {
    entry.fail(fmt::format("must run from 0 to the domain's top, {}, but runs from {} to {}",
                           height, faces.front(), faces.back()));
  }
  faces.front() = 0;
  faces.back() = height;
  const Range thickness{1e-9 * height, height};
  for (int k = 0; k < nz; ++k) {
    if (thickness.holds(faces[k + 1] - faces[k])) continue;
    entry.fail(fmt::format("heights must rise to the top, each by at least {:g}, but {} follows {}",
                           thickness.low, faces[k + 1], faces[k]));
  }
  return faces;
}

bool has_no_slip_wall(const Section& root) {
  return root.peek("bottom", "momentum") == "no-slip" || root.peek("top", "momentum") == "no-slip";
}

Section physics_section(const Section& root) {
  return root.section("physics",
                      {"viscosity", "diffusivity", "advection", "limited", "closure",
                       "smagorinsky_constant", "turbulent_prandtl", "thermodynamics", "tracers"});
}

Condition needs_closure(const Case& setup) {
  return {setup.physics.closure == Closure::smagorinsky,
          "physics.closure = \"smagorinsky\"",
          {"physics.closure"}};
}

/// Whether a wind, there at the start or driven, blows over a wall that holds it back.
bool has_wall_shear(const Case& setup) {
  constexpr auto free_slip = Case::Wall::Momentum::free_slip;
  if (setup.bottom.momentum == free_slip && setup.top.momentum == free_slip) return false;
  const auto blows = [&](const Function& wind) {
    for (int k = 0; k < setup.grid.nz; ++k) {
      if (wind.unchecked({setup.grid.dx() / 2, setup.grid.dy() / 2, setup.grid.z_centre(k)}) != 0)
        return true;
    }
    return wind.varies_in_time();
  };
  const auto moves = [&](const Case::Field& wind) {
    return blows(wind.initial) || (wind.tendency && blows(*wind.tendency)) ||
           (wind.nudging && blows(wind.nudging->target));
  };
  const Case::Forcing& forcing = setup.forcing;
  return moves(setup.fields[0]) || moves(setup.fields[1]) || blows(forcing.geostrophic_u) ||
         blows(forcing.geostrophic_v) || blows(forcing.pressure_gradient) ||
         forcing.bulk_velocity.value_or(0) != 0;
}

/// The closure takes a mean shear for small eddies, and at the usual constant damps the large ones
/// that it should leave to the grid.
void read_smagorinsky_constant(const Section& root, Case& setup) {
  const Section section = physics_section(root);
  if (!section.applies("smagorinsky_constant", needs_closure(setup))) return;
  constexpr double in_shear = 0.1;
  double& constant = setup.physics.smagorinsky_constant;
  constant = section.number("smagorinsky_constant", {1e-6, 10},
                            has_wall_shear(setup) ? in_shear : constant);
}

void add_field(Case& setup, const std::string& name) {
  setup.fields.emplace_back().name = name;
}

void read_fields(const Section& physics, Case& setup) {
  const std::array<Names, 4> carried{{{}, {"b"}, {"theta"}, {"theta", "qt"}}};
  for (const char* name : {"u", "v", "w"}) add_field(setup, name);
  for (const std::string& name : carried.at(static_cast<int>(setup.physics.thermodynamics))) {
    add_field(setup, name);
  }

  const Entry tracers = physics.get("tracers", Node::of_texts({}));
  if (tracers.items().size() > Case::max_tracers) {
    tracers.fail(fmt::format("may list at most {} tracers", Case::max_tracers));
  }
  for (const Entry& tracer : tracers.items()) {
    if (const std::string fault = tracer_name_fault(tracer.text(), setup); !fault.empty()) {
      tracer.fail(fmt::format("cannot name a tracer {}: {}", cited(tracer.text()), fault));
    }
    add_field(setup, tracer.text());
  }

  const Names limited = physics.get("limited", Node::of_texts({})).choices(scalar_names(setup));
  for (Case::Field& field : setup.fields) field.limited = contains(limited, field.name);
}

}  // namespace

CheckedCase check_document(Node& document, Reading& reading, const std::filesystem::path& folder) {
  const Section root =
      Entry(document, "", reading)
          .section({"title", "grid", "time", "physics", "reference", "initial", "noise", "bottom",
                    "top", "forcing", "output", "particles", "expect"});
  Case setup;
  setup.title = read_label(root.get("title", Node::of_text("Untitled case")));
  read_grid(root, setup);
  read_time(root, setup);
  read_physics(root, setup);
  read_initial_state(root, folder, setup);
  read_walls(root, setup);
  read_forcing(root, setup);
  refuse_the_impossible(root, setup);
  read_smagorinsky_constant(root, setup);
  read_output(root, setup);
  read_particles(root, setup);
  return {setup, read_expectations(root, setup)};
}

void read_grid(const Section& root, Case& setup) {
  const Section section = root.section("grid", {"cells", "size", "z_faces"});
  const auto [nx, ny, nz] = read_cells(section.need("cells"));
  const std::vector<double> size = section.need("size").numbers(any_length, 3);
  std::vector<double> faces(nz + 1, size[2]);
  if (const auto stretched = section.find("z_faces")) {
    faces = read_faces(*stretched, nz, size[2]);
  } else {
    for (int k = 0; k < nz; ++k) faces[k] = size[2] * k / nz;
  }
  setup.grid = {nx, ny, nz, size[0], size[1], std::move(faces)};
}

void read_time(const Section& root, Case& setup) {
  const Section section = root.section("time", {"start", "end", "cfl", "step", "max_step"});
  Case::Time& time = setup.time;
  // The default stays out of the settings: with --from, a start of 0 must be the user's own word.
  if (const auto start = section.find("start")) {
    if (root.peek("time", "start") == "checkpoint") start->fail("\"checkpoint\" needs --from");
    time.start = start->number(not_negative);
  }
  time.end = section.need("end").number(positive);
  if (time.end <= time.start * (1 + 1e-12)) {
    section.need("end").fail(
        fmt::format("must be later than time.start = {}, as both are on one clock, but is {}",
                    time.start, time.end));
  }
  const bool fixed = section.one_of({"cfl", "step"}) == "step";
  if (fixed) {
    time.step = read_interval(section.need("step"), setup);
  } else {
    time.cfl = section.number("cfl", {1e-6, any_number.high}, time.cfl);
    const bool upwind = root.peek("physics", "advection") == "upwind5";
    const double most = largest_courant_number(upwind ? Advection::upwind5 : Advection::centered2);
    if (time.cfl > most) {
      section.need("cfl").fail(fmt::format("is {}, but {} advection is stable only up to {}",
                                           time.cfl, upwind ? "upwind5" : "centered2", most));
    }
  }
  if (section.applies("max_step", {!fixed, "an adaptive step: time.step is set", {"time.step"}}) &&
      section.has("max_step")) {
    time.max_step = read_interval(section.need("max_step"), setup);
  }
}

void read_physics(const Section& root, Case& setup) {
  const Section section = physics_section(root);
  Case::Physics& physics = setup.physics;
  physics.advection = section.choice<Advection>("advection", {"centered2", "upwind5"});
  physics.closure = section.choice<Closure>("closure", {"none", "smagorinsky"});
  physics.thermodynamics =
      section.choice<Thermodynamics>("thermodynamics", {"none", "buoyancy", "dry", "moist"});
  read_fields(section, setup);

  // No eddy reaches a smooth wall, so a viscosity left out by mistake would make it free.
  physics.viscosity = has_no_slip_wall(root)
                          ? section.need("viscosity").number(not_negative)
                          : section.number("viscosity", not_negative, physics.viscosity);
  if (section.applies("diffusivity", needs_scalars(setup))) {
    physics.diffusivity = section.number("diffusivity", not_negative, physics.viscosity);
  }
  if (section.applies("turbulent_prandtl", needs_closure(setup)) &&
      section.applies("turbulent_prandtl", needs_scalars(setup))) {
    physics.turbulent_prandtl =
        section.number("turbulent_prandtl", {1e-3, 1e3}, physics.turbulent_prandtl);
  }
}

Cells read_cells(const Entry& entry) {
  const std::vector<Entry> items = entry.items(3);
  const auto count = [&](int axis) { return static_cast<int>(items[axis].whole({1, 1e6})); };
  return {count(0), count(1), count(2)};
}

double read_interval(const Entry& entry, const Case& setup) {
  const double interval = entry.number(positive);
  constexpr double max_count = 1e14;
  if (setup.time.end / interval > max_count) {
    entry.fail(fmt::format("is too short: time.end is over {:g} times as long", max_count));
  }
  return interval;
}

std::string read_label(const Entry& entry) {
  constexpr std::size_t max_bytes = 1000;
  if (entry.text().size() > max_bytes || std::ranges::any_of(entry.text(), is_control)) {
    entry.fail(
        fmt::format("must be one line of at most {} bytes, without control characters", max_bytes));
  }
  return entry.text();
}

Condition needs_scalars(const Case& setup) {
  return {setup.scalar_count() > 0,
          "a scalar: set physics.thermodynamics or physics.tracers",
          {"physics.thermodynamics", "physics.tracers"}};
}

}  // namespace slabflow
