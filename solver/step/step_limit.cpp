#include "solver/step/step_limit.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/level/column.hpp"
#include "kernels/physics/constants.hpp"
#include "solver/model/plan.hpp"

namespace slabflow {
namespace {

/// Three-stage Runge-Kutta damps a decay rate times the step of up to 2.51. `Rates::diffusion` is
/// half of that rate, and this leaves room for advection in the same cell.
constexpr double diffusion_number = 1.0;
constexpr double decay_number = 2.4;
/// The fifth-order scheme damps the shortest wave at this multiple of the advective rate.
constexpr double upwind_damping = 16.0 / 15;
/// Below the limiter's bound of 1, since the flow may quicken within a step.
constexpr double bounded_number = 0.9;
/// The step times the fastest oscillation or relaxation; stable up to 1.73.
constexpr double frequency_number = 1.0;

}  // namespace

StepLimit::StepLimit(const Case& setup)
    : setup_(setup), limited_(has_limiter(setup)), steady_forcing_rate_(forcing_rate(0)) {
  const auto note = [&](const Function& function) { forcing_varies_ |= function.varies_in_time(); };
  note(setup.forcing.pressure_gradient);
  note(setup.forcing.geostrophic_u);
  note(setup.forcing.geostrophic_v);
  if (setup.forcing.subsidence) note(*setup.forcing.subsidence);
  for (const Case::Field& field : setup.fields) {
    if (field.nudging) note(field.nudging->rate);
    if (field.nudging) note(field.nudging->target);
    if (field.tendency) note(*field.tendency);
    if (field.bottom.kind == Case::Boundary::Kind::flux) note(field.bottom.amount);
    if (field.top.kind == Case::Boundary::Kind::flux) note(field.top.amount);
  }
}

double StepLimit::forcing_rate(double time) const {
  const Grid& grid = setup_.grid;
  const Case::Forcing& forcing = setup_.forcing;
  const double inverse_dx = grid.nx > 1 ? 1 / grid.dx() : 0;
  const double inverse_dy = grid.ny > 1 ? 1 / grid.dy() : 0;
  double rate = 0;
  for (int k = 0; k < grid.nz; ++k) {
    const Point at{0, 0, grid.z_centre(k), time};
    const auto size = [&](const std::optional<Function>& f) { return f ? std::abs((*f)(at)) : 0; };
    // Fluid that starts from rest must not cross a cell within the step.
    const auto pull = [&](double per_second, const Function& target, int wind) {
      return std::abs(per_second * (target(at) - forcing.frame_velocity[wind]));
    };
    const auto push_on = [&](int wind) {
      const Case::Field& field = setup_.fields[wind];
      return size(field.tendency) +
             (field.nudging ? pull(field.nudging->rate(at), field.nudging->target, wind) : 0);
    };
    const double along_x = push_on(field_number::u) + std::abs(forcing.pressure_gradient(at)) +
                           pull(forcing.coriolis, forcing.geostrophic_v, field_number::v);
    const double along_y =
        push_on(field_number::v) + pull(forcing.coriolis, forcing.geostrophic_u, field_number::u);
    rate = std::max(rate, std::sqrt(along_x * inverse_dx + along_y * inverse_dy));
    rate = std::max(rate, size(forcing.subsidence) / grid.dz(k));
    for (const Case::Field& field : setup_.fields) {
      if (field.nudging) rate = std::max(rate, std::abs(field.nudging->rate(at)));
    }
  }

  // A buoyancy flux B overturns a first level of depth dz in about (dz^2 / B)^(1/3).
  const bool is_buoyancy = setup_.physics.thermodynamics == Thermodynamics::buoyancy;
  constexpr double typical_theta = 300;
  for (int n = 0; n < setup_.thermodynamic_count(); ++n) {
    const double per_unit = is_buoyancy ? 1 : constants::gravity / (n == 0 ? typical_theta : 1);
    const auto overturning = [&](const Case::Boundary& boundary, double dz) {
      if (boundary.kind != Case::Boundary::Kind::flux) return 0.0;
      return std::cbrt(per_unit * std::abs(boundary.amount({0, 0, 0, time})) / (dz * dz));
    };
    rate = std::max({rate, overturning(setup_.scalar(n).bottom, grid.dz(0)),
                     overturning(setup_.scalar(n).top, grid.dz(grid.nz - 1))});
  }
  return std::max(rate, std::abs(forcing.coriolis));
}

double StepLimit::stable(const Rates<double>& rates, double time) const {
  const double sponge = setup_.forcing.sponge ? setup_.forcing.sponge->rate : 0;
  const double forcing = forcing_varies_ ? forcing_rate(time) : steady_forcing_rate_;
  const bool upwind = setup_.physics.advection == Advection::upwind5;
  const double decay =
      2 * rates.diffusion + sponge + (upwind ? upwind_damping * rates.advection : 0);
  const double outflow = limited_ ? 2 * rates.advection + rates.diffusion + sponge : 0;
  return 1 / std::max({rates.advection / setup_.time.cfl, rates.diffusion / diffusion_number,
                       decay / decay_number, outflow / bounded_number,
                       std::sqrt(rates.frequency_squared) / frequency_number,
                       forcing / frequency_number});
}

}  // namespace slabflow
