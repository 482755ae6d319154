#include "solver/case/notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "solver/case/doubts.hpp"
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
    return;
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

/// Every function in a case, under its key.
std::vector<std::pair<std::string, Function>> functions_of(const Case& setup) {
  const Case::Forcing& forcing = setup.forcing;
  std::vector<std::pair<std::string, Function>> all{
      {"reference.theta", setup.reference.theta.value_or(0)},
      {"forcing.geostrophic_u", forcing.geostrophic_u},
      {"forcing.geostrophic_v", forcing.geostrophic_v},
      {"forcing.pressure_gradient", forcing.pressure_gradient},
      {"forcing.subsidence", forcing.subsidence.value_or(0)}};
  constexpr std::array kinds{".flux", ".value", ".gradient"};
  for (const Case::Field& field : setup.fields) {
    const std::string& name = field.name;
    all.emplace_back("initial." + name, field.initial);
    all.emplace_back("bottom." + name + kinds.at(std::to_underlying(field.bottom.kind)),
                     field.bottom.amount);
    all.emplace_back("top." + name + kinds.at(std::to_underlying(field.top.kind)),
                     field.top.amount);
    all.emplace_back("forcing.tendency." + name, field.tendency.value_or(0));
    if (!field.nudging) continue;
    all.emplace_back("forcing.nudging." + name + ".target", field.nudging->target);
    all.emplace_back("forcing.nudging." + name + ".rate", field.nudging->rate);
  }
  return all;
}

constexpr double hour = 3600;

/// Whether a function stays the same at every height over a span of time.
bool rests(const Function& function, const Grid& grid, Interval span) {
  return std::ranges::all_of(trial_points(function, grid), [&](const Point& point) {
    return function.bounds(point.z, span).is_point();
  });
}

bool has_a_day_of_24_seconds(const Function& formula, const Grid& grid) {
  double swing = 0;
  double mismatch = 0;
  for (int n = 0; n < 12; ++n) {
    const double t = 0.7 + 1.9 * n;
    const double now = mean_of(formula, grid, t);
    swing = std::max(swing, std::abs(mean_of(formula, grid, t + 12) - now));
    mismatch = std::max(mismatch, std::abs(mean_of(formula, grid, t + 24) - now));
  }
  return mismatch < 1e-3 * swing;
}

std::string clock_problem(const Function& function, const Case& setup) {
  if (!function.varies_in_time()) return {};
  const double end = setup.time.end;
  const std::span nodes = function.times();
  const char* advice = "Times are in seconds: multiply hours by 3600";
  // Under half an hour, seconds are as likely as any other unit.
  if (end - setup.time.start >= hour / 2) {
    const double few = std::max(48.0, 2 * end / hour);
    const bool in_minutes = !nodes.empty() && Interval{0.9, 1.1}.holds(60 * nodes.back() / end);
    if (!nodes.empty() && (nodes.back() <= few || in_minutes)) {
      return fmt::format("the table ends at t = {:g} s, but the run at {:g} s. {}{}", nodes.back(),
                         end, advice, in_minutes ? ", and minutes by 60" : "");
    }
    const Grid& grid = setup.grid;
    if (nodes.empty() && is_outdoors(setup)) {
      if (rests(function, grid, {few, end}) && !rests(function, grid, {1e-3, end / hour})) {
        return fmt::format("changes only before t = {:g} s, but the run ends at {:g} s. {}", few,
                           end, advice);
      }
      if (has_a_day_of_24_seconds(function, grid)) {
        return fmt::format("repeats every 24 s. {}", advice);
      }
    }
  }
  if (nodes.empty() || nodes.front() < end) return {};
  return fmt::format(
      "the table starts at t = {:g} s, but the run ends at {:g} s, so only its first value is used",
      nodes.front(), end);
}

/// A profile in km is over within a thousandth of the height that it was meant for.
std::string height_problem(const Function& function, const Case& setup) {
  if (!function.varies_vertically() || !is_outdoors(setup)) return {};
  const Grid& grid = setup.grid;
  const double few = grid.height() / 100;
  const Point middle{grid.length_x / 2, grid.length_y / 2, 0,
                     (setup.time.start + setup.time.end) / 2};
  const auto at = [&](double z) { return value_at(function, {middle.x, middle.y, z, middle.t}); };
  const std::optional<double> aloft = at(few);
  bool varies_in_km = false;
  for (const Point& point : trial_points(function, grid)) {
    if (point.z > few && at(point.z) != aloft) return {};
    varies_in_km |= at(point.z / 1000) != at(grid.height() / 1000);
  }
  if (!varies_in_km || grid.height() < 200) return {};
  return fmt::format(
      "changes only below z = {:g} m, in a domain of {:g} m. Heights are in metres: multiply km by "
      "1000",
      few, grid.height());
}

}  // namespace

std::vector<std::string> notes_on(const Case& setup, bool from_checkpoint) {
  Notes notes;
  for (const Doubt& doubt : doubts_about(setup)) notes.push_back(doubt.key + ": " + doubt.problem);
  for (const auto& [key, function] : functions_of(setup)) {
    for (const std::string& problem :
         {clock_problem(function, setup), height_problem(function, setup)}) {
      if (!problem.empty()) notes.push_back(fmt::format("{}: {}", key, problem));
    }
  }
  if (from_checkpoint) {
    std::erase_if(notes, [](const std::string& note) {
      return note.starts_with("initial.") || note.starts_with("noise.");
    });
  }
  note_what_eddies_lack(setup, from_checkpoint, notes);
  return notes;
}

}  // namespace slabflow
