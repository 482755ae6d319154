#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "mesh/errors.hpp"
#include "solver/case/fields.hpp"
#include "solver/case/schema.hpp"
#include "solver/case/sounding.hpp"

namespace slabflow {
namespace {

Condition needs_theta(const Case& setup) {
  return {contains(field_names(setup), "theta"),
          R"(physics.thermodynamics = "dry" or "moist")",
          {"physics.thermodynamics"}};
}

Sounding load_sounding(const Entry& entry, const std::filesystem::path& folder, const Case& setup) {
  constexpr std::size_t max_megabytes = 4;
  const std::filesystem::path path = folder / read_label(entry);
  const Grid& grid = setup.grid;
  // The last level of a DALES profile is the last cell's centre, perhaps rounded.
  const double reach = grid.z_centre(grid.nz - 1) - grid.dz(grid.nz - 1) / 100;
  Sounding sounding;
  try {
    sounding = parse_sounding(read_text_file(path, max_megabytes), path.string(), reach);
  } catch (const InputError& error) {
    entry.fail(error.what());
  }
  const double top = sounding.profiles.front().z.back();
  if (top < std::min(reach, 0.95 * grid.height())) {
    entry.fail(fmt::format("{} ends at {:g} m, but the domain reaches {} m", path.string(), top,
                           grid.height()));
  }
  return sounding;
}

/// Puts a sounding's contents in the place of its name, so that the settings need no other file.
void embed_sounding(const Section& initial, const Section& reference,
                    const std::filesystem::path& folder, const Case& setup) {
  const Entry entry = initial.need("sounding");
  const bool from_flag = initial.overridden("sounding");
  const Sounding sounding = load_sounding(entry, from_flag ? "" : folder, setup);
  const auto takes = [&](const Section& section, const std::string& key) {
    return !section.has(key) || (from_flag && !section.overridden(key));
  };

  bool used = false;
  for (const Sounding::Profile& profile : sounding.profiles) {
    if (!contains(field_names(setup), profile.field) || !takes(initial, profile.field)) continue;
    Node table;
    table.put("z", Node::of_numbers(profile.z));
    table.put("value", Node::of_numbers(profile.values));
    initial.put(profile.field, std::move(table));
    used = true;
  }
  if (!used) entry.fail("has no effect: [initial] gives each of its profiles as well");
  if (sounding.surface_pressure && needs_theta(setup).holds &&
      takes(reference, "surface_pressure")) {
    reference.put("surface_pressure", Node::of_number(*sounding.surface_pressure));
  }
  initial.erase("sounding");
}

/// An estimate for dry air: the margin in `read_reference` dwarfs its error.
double exner_at_top(const Case& setup) {
  constexpr int layers = 64;
  constexpr double lapse_rate = 9.81 / 1005;
  const Function theta = setup.reference.theta.value_or(setup.scalar(0).initial);
  const Grid& grid = setup.grid;
  const double thickness = grid.height() / layers;
  double exner = std::pow(setup.reference.surface_pressure / 1e5, 2.0 / 7);
  for (int n = 0; n < layers; ++n) {
    const double z =
        std::clamp((n + 0.5) * thickness, grid.z_centre(0), grid.z_centre(grid.nz - 1));
    exner -= lapse_rate * thickness / theta({.x = grid.dx() / 2, .y = grid.dy() / 2, .z = z});
  }
  return exner;
}

void read_reference(const Section& section, Case& setup) {
  Case::Reference& reference = setup.reference;
  const Condition theta = needs_theta(setup);
  reference.anelastic = section.choice<bool>("density", {"boussinesq", "anelastic"});
  if (reference.anelastic && !theta.holds) {
    section.need("density").fail("\"anelastic\" needs " + theta.need);
  }
  if (section.applies("theta", theta) && section.has("theta")) {
    reference.theta = read_function(section.need("theta"), {"z"}, any_theta, setup);
  }
  if (section.applies("surface_pressure", theta)) {
    reference.surface_pressure =
        section.number("surface_pressure", any_pressure, reference.surface_pressure);
  }
  if (section.applies("quadrature_points", theta)) {
    reference.quadrature_points = static_cast<int>(
        section.get("quadrature_points", Node::of_number(reference.quadrature_points))
            .whole({1, 65536}));
  }

  constexpr double least_exner = 0.3;
  if ((reference.anelastic || setup.physics.thermodynamics == Thermodynamics::moist) &&
      exner_at_top(setup) < least_exner) {
    section.fail(fmt::format(
        "the atmosphere runs out below the top of grid.size, {} m: the Exner function would fall "
        "to {:.2f}, and must stay above {}",
        setup.grid.height(), exner_at_top(setup), least_exner));
  }
}

void read_noise(const Section& section, Case& setup) {
  const Section amplitude = section.need("amplitude").section(field_names(setup));
  for (Case::Field& field : setup.fields) {
    const Range range = range_of_field(field.name);
    field.noise =
        amplitude.number_if_given(field.name, {0, (range.high - range.low) / 10}).value_or(0);
  }
  setup.noise.seed =
      static_cast<std::uint32_t>(section.get("seed", Node::of_number(0)).whole(any_seed));
  setup.noise.below = section.number_if_given("below", positive);
}

}  // namespace

void read_initial_state(const Section& root, const std::filesystem::path& folder, Case& setup) {
  Names keys = field_names(setup);
  keys.emplace_back("sounding");
  const Section initial = root.section(
      "initial", keys, ". Scalars come from physics.thermodynamics and physics.tracers");
  const Section reference =
      root.section("reference", {"density", "theta", "surface_pressure", "quadrature_points"});
  if (initial.has("sounding")) embed_sounding(initial, reference, folder, setup);

  const Names scalars = scalar_names(setup);
  for (Case::Field& field : setup.fields) {
    const Entry entry = contains(scalars, field.name) ? initial.need(field.name)
                                                      : initial.get(field.name, Node::of_number(0));
    field.initial = read_function(entry, {"x", "y", "z"}, range_of_field(field.name), setup);
  }
  read_reference(reference, setup);
  const Section noise = root.section("noise", {"seed", "below", "amplitude"});
  if (!noise.empty()) read_noise(noise, setup);
}

}  // namespace slabflow
