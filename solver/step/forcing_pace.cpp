#include "solver/step/forcing_pace.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/physics/constants.hpp"
#include "solver/model/step_span.hpp"
#include "solver/step/misfit.hpp"

namespace slabflow {
namespace {

using Kind = Case::Boundary::Kind;

// Each is the most that the step times a rate may be.
/// An inertial oscillation then loses half a percent of its energy in ten periods.
constexpr double turning_number = 0.1;
/// A step then relaxes a profile to within 0.3% of its distance from the target.
constexpr double relaxing_number = 0.5;
constexpr double stirring_number = 1;

constexpr double steps_in_window = 32;

/// A value that is not finite is passed over here, and reported when a step needs it.
void raise(double& rate, double candidate) {
  if (std::isfinite(candidate)) rate = std::max(rate, std::abs(candidate));
}

/// Fluid that starts from rest must not cross a cell within the step.
double wind_stirring(const Case& setup, const Point& at) {
  const Grid& grid = setup.grid;
  const Case::Forcing& forcing = setup.forcing;
  const auto pull = [&](double per_second, const Function& target, int wind) {
    return std::abs(per_second * (target.unchecked(at) - forcing.frame_velocity[wind]));
  };
  const auto push_on = [&](int wind) {
    const Case::Field& field = setup.fields[wind];
    return (field.tendency ? std::abs(field.tendency->unchecked(at)) : 0) +
           (field.nudging ? pull(field.nudging->rate.unchecked(at), field.nudging->target, wind)
                          : 0);
  };
  const double along_x = push_on(0) + std::abs(forcing.pressure_gradient.unchecked(at)) +
                         pull(forcing.coriolis, forcing.geostrophic_v, 1);
  const double along_y = push_on(1) + pull(forcing.coriolis, forcing.geostrophic_u, 0);
  return std::sqrt((grid.nx > 1 ? along_x / grid.dx() : 0) +
                   (grid.ny > 1 ? along_y / grid.dy() : 0));
}

/// How fast the forcing changes a scalar's difference between two heights.
double tilt(const Case::Field& field, const Point& lower, const Point& upper) {
  const auto step = [&](const Function& f) {
    return std::abs(f.unchecked(upper) - f.unchecked(lower));
  };
  return (field.tendency ? step(*field.tendency) : 0) +
         (field.nudging ? field.nudging->rate.unchecked(upper) * step(field.nudging->target) : 0);
}

}  // namespace

ForcingPace::ForcingPace(const Case& setup) : setup_(setup) {
  for (int k = 0; k < setup.grid.nz; ++k) heights_.push_back(setup.grid.z_centre(k));
  bool rates_vary = false;
  const auto note = [&](const Function& function, bool sets_a_rate = true) {
    if (!function.varies_in_time()) return;
    varying_.push_back(function);
    rates_vary |= sets_a_rate;
  };
  note(setup.forcing.pressure_gradient);
  note(setup.forcing.geostrophic_u);
  note(setup.forcing.geostrophic_v);
  if (setup.forcing.subsidence) note(*setup.forcing.subsidence);
  for (const Case::Field& field : setup.fields) {
    if (field.nudging) note(field.nudging->rate);
    if (field.nudging) note(field.nudging->target);
    if (field.tendency) note(*field.tendency);
    note(field.bottom.amount, field.bottom.kind == Kind::flux);
    note(field.top.amount, field.top.kind == Kind::flux);
  }
  if (!setup.forcing.subsidence || !setup.forcing.subsidence->varies_in_time()) {
    steady_subsidence_ = subsidence_rate(setup.time.start);
  }
  if (!rates_vary) steady_step_ = longest_step(setup.time.start);
}

double ForcingPace::subsidence_rate(double time) const {
  if (steady_subsidence_) return *steady_subsidence_;
  const Grid& grid = setup_.grid;
  double rate = 0;
  for (int k = 0; setup_.forcing.subsidence && k < grid.nz; ++k) {
    const double velocity = setup_.forcing.subsidence->unchecked({0, 0, heights_[k], time});
    const int upstream = std::clamp(velocity < 0 ? k + 1 : k - 1, 0, grid.nz - 1);
    raise(rate, 2 * velocity / (grid.dz(k) + grid.dz(upstream)));
  }
  return rate;
}

double ForcingPace::nudging_rate(double time) const {
  double rate = 0;
  for (const Case::Field& field : setup_.fields) {
    if (!field.nudging) continue;
    for (const double z : heights_) raise(rate, field.nudging->rate.unchecked({0, 0, z, time}));
  }
  return rate;
}

double ForcingPace::buoyancy_per_unit(int scalar) const {
  if (setup_.physics.thermodynamics == Thermodynamics::buoyancy) return 1;
  constexpr double typical_theta = 300;
  return constants::gravity / (scalar == 0 ? typical_theta : 1);
}

double ForcingPace::stirring_rate(double time) const {
  const Grid& grid = setup_.grid;
  double rate = 0;
  double layering = 0;  // the growth of N^2
  for (int k = 0; k < grid.nz; ++k) {
    const Point at{0, 0, heights_[k], time};
    raise(rate, wind_stirring(setup_, at));
    for (int n = 0; k > 0 && n < setup_.thermodynamic_count(); ++n) {
      const Point below{0, 0, heights_[k - 1], time};
      raise(layering, buoyancy_per_unit(n) * tilt(setup_.scalar(n), below, at) / (at.z - below.z));
    }
  }
  // A buoyancy flux B overturns a first level of depth dz in about (dz^2 / B)^(1/3).
  for (int n = 0; n < setup_.thermodynamic_count(); ++n) {
    const auto heat = [&](const Case::Boundary& wall, double dz) {
      if (wall.kind != Kind::flux) return;
      raise(layering, buoyancy_per_unit(n) * wall.amount.unchecked({.t = time}) / (dz * dz));
    };
    heat(setup_.scalar(n).bottom, grid.dz(0));
    heat(setup_.scalar(n).top, grid.dz(grid.nz - 1));
  }
  return std::max(rate, std::cbrt(layering));
}

double ForcingPace::longest_step(double time) const {
  if (steady_step_) return *steady_step_;
  return 1 / std::max({std::abs(setup_.forcing.coriolis) / turning_number,
                       std::max(nudging_rate(time), subsidence_rate(time)) / relaxing_number,
                       stirring_rate(time) / stirring_number});
}

/// The frequency of the layering that a change in a wall's value or gradient makes.
double ForcingPace::wall_stirring(Interval times) const {
  double layering = 0;
  for (int n = 0; n < setup_.thermodynamic_count(); ++n) {
    const auto heat = [&](const Case::Boundary& wall, double dz) {
      if (wall.kind == Kind::flux) return;
      const auto at = [&](double time) { return wall.amount.unchecked({.t = time}); };
      const double middle = at((times.low + times.high) / 2);
      const double change = std::abs(middle - at(times.low)) + std::abs(at(times.high) - middle);
      layering =
          std::max(layering, buoyancy_per_unit(n) * change / (wall.kind == Kind::value ? dz : 1));
    };
    heat(setup_.scalar(n).bottom, setup_.grid.dz(0));
    heat(setup_.scalar(n).top, setup_.grid.dz(setup_.grid.nz - 1));
  }
  return std::sqrt(layering);
}

double ForcingPace::strain(Interval times, double step) const {
  double worst = 0;
  for (const Function& function : varying_) {
    worst = std::max(worst, misfit(function, heights_, times));
    if (worst > sharp_misfit) return worst;
  }
  for (const double time : {times.low, (times.low + times.high) / 2, times.high}) {
    worst = std::max(worst, step / longest_step(time));
  }
  return std::max(worst, step * wall_stirring(times) / stirring_number);
}

/// Most steps are far shorter than the forcing's time scale, and need not each be examined.
bool ForcingPace::lies_in_calm_windows(double time, double step) {
  const double width = std::exp2(std::ceil(std::log2(steps_in_window * step)));
  return std::ranges::all_of(std::array{time, time + step}, [&](double inside) {
    const double start = std::floor(inside / width) * width;
    const auto known = std::ranges::find_if(windows_, [&](const Window& window) {
      return window.start == start && window.width == width;
    });
    if (known != windows_.end()) return known->is_calm;
    // Windows overlap by a hair, or a jump could lie between two.
    const double hair = hair_at(start + width);
    const Interval times{std::max(start - hair, setup_.time.start), start + width + hair};
    constexpr std::size_t remembered = 8;
    if (windows_.size() == remembered) windows_.pop_front();
    windows_.push_back({start, width, strain(times, width / steps_in_window) <= 1});
    return windows_.back().is_calm;
  });
}

double ForcingPace::follow(double time, double limit) {
  if (steady_step_) limit = std::min(limit, *steady_step_);
  if (varying_.empty()) return limit;
  // What a span may leave out is a share of its change, so it must not dwarf the run so far.
  const double so_far = std::max(time - setup_.time.start, 1.0);
  if (steps_in_window * limit < so_far && lies_in_calm_windows(time, limit)) return limit;

  // With half a hair, a step that ends on a jump passes it by less than the kernels look back.
  const double first = time + hair_at(time) / 2;
  const auto strain_of = [&](double step) {
    return strain({first, time + step - hair_at(time + step) / 2}, step);
  };
  // A little short of the present rates, so that a slow rise in them needs no search.
  double too_long = std::min({limit, (steady_step_ ? 1 : 0.95) * longest_step(first), so_far});
  // A start such as that of t^3 looks the same at every scale, and is left with a step this short.
  const double shortest = 1e-9 * std::max(std::abs(time), 1.0);
  if (too_long <= shortest) return too_long;
  double excess = strain_of(too_long);
  if (excess <= 1) return too_long;

  // Bisection, from above: roughly where the forcing is smooth, and to the last digits on a jump.
  double good = 0;
  while (too_long - good > hair_at(time + too_long) / 4 &&
         (excess > sharp_misfit || too_long - good > good / 16)) {
    if (too_long <= shortest) return shortest;
    const double step = (good + too_long) / 2;
    const double found = strain_of(step);
    (found <= 1 ? good : too_long) = step;
    if (found > 1) excess = found;
  }
  return good;
}

}  // namespace slabflow
