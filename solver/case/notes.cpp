#include "solver/case/notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "solver/case/fields.hpp"
#include "solver/case/survey.hpp"

namespace slabflow {
namespace {

using Notes = std::vector<std::string>;

/// The wind and the scalars that make buoyancy.
std::span<const Case::Field> active_fields(const Case& setup) {
  return std::span(setup.fields).first(Case::velocities + setup.thermodynamic_count());
}

bool starts_uniform(const Case& setup) {
  const bool noise_reaches_a_cell =
      setup.grid.z_centre(0) < setup.noise.below.value_or(setup.grid.height());
  return std::ranges::none_of(active_fields(setup), [&](const Case::Field& field) {
    return field.initial.varies_horizontally() || (field.noise > 0 && noise_reaches_a_cell);
  });
}

/// The order of the speeds that the wind, its forcing and convection reach.
double speed_scale(const Case& setup) {
  const auto size = [&](const Function& function) { return std::abs(peak_of(function, setup)); };
  const Case::Forcing& forcing = setup.forcing;
  const double height = setup.grid.height();
  double speed =
      std::max({std::abs(forcing.bulk_velocity.value_or(0)), size(forcing.geostrophic_u),
                size(forcing.geostrophic_v), std::sqrt(size(forcing.pressure_gradient) * height)});
  for (const Case::Field& wind : std::span(setup.fields).first(Case::velocities)) {
    speed = std::max({speed, size(wind.initial), wind.nudging ? size(wind.nudging->target) : 0,
                      std::sqrt(size(wind.tendency.value_or(0)) * height)});
  }
  if (setup.thermodynamic_count() == 0) return speed;

  const Case::Field& heat = setup.scalar(0);
  const double buoyancy = heat.name == "b" ? 1 : buoyancy_per_kelvin;
  const Interval initial = extremes_of(heat.initial, setup);
  const auto free_fall = [&](double contrast) {
    return std::sqrt(buoyancy * std::max(contrast, 0.0) * height);
  };
  const auto convection = [&](double flux) { return std::cbrt(buoyancy * flux * height); };
  const Interval floor = extremes_of(heat.bottom.amount, setup);
  const Interval lid = extremes_of(heat.top.amount, setup);
  using enum Case::Boundary::Kind;
  return std::max({speed, heat.bottom.kind == flux ? convection(floor.high) : 0,
                   heat.top.kind == flux ? convection(lid.high) : 0,
                   heat.bottom.kind == value ? free_fall(floor.high - initial.low) : 0,
                   heat.top.kind == value ? free_fall(initial.high - lid.low) : 0,
                   convection(size(heat.tendency.value_or(0)) * height)});
}

void note_what_eddies_lack(const Case& setup, bool from_checkpoint, Notes& notes) {
  const double speed = speed_scale(setup);
  if (setup.grid.cells_per_level() == 1 || setup.grid.nz == 1 || speed == 0) return;
  if (!from_checkpoint && starts_uniform(setup)) {
    notes.emplace_back(
        "noise.amplitude: no noise reaches the wind or the buoyancy, and they start the same in "
        "every column, so no eddies will form. For turbulence, add noise");
  }

  const Case::Physics& physics = setup.physics;
  if (physics.advection != Advection::centered2 || physics.closure != Closure::none) return;
  // A simulation that resolves every eddy has a few hundred at most.
  constexpr double hopeless_cell_reynolds = 1e4;
  if (speed * setup.grid.height() / setup.grid.nz > hopeless_cell_reynolds * physics.viscosity) {
    notes.push_back(fmt::format(
        "physics.closure: nothing dissipates the eddies, so their energy will pile up at the size "
        "of a cell: centered2 conserves it, there is no closure, and the viscosity is {}. For "
        "turbulence, set physics.closure = \"smagorinsky\"",
        physics.viscosity == 0 ? "0" : "far too small for this grid"));
  }
}

}  // namespace

std::vector<std::string> notes_on(const Case& setup, bool from_checkpoint) {
  Notes notes;
  note_what_eddies_lack(setup, from_checkpoint, notes);
  return notes;
}

}  // namespace slabflow
