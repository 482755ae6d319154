#include "solver/step/step_limit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/case/stability.hpp"
#include "solver/model/requirements.hpp"
#include "solver/model/step_span.hpp"

namespace slabflow {
namespace {

/// Three-stage Runge-Kutta is stable while the step times a decay rate, or a frequency, is below
/// these.
constexpr double stable_decay = 2.51;
constexpr double stable_frequency = 1.73;

/// `Rates::diffusion` is half of a decay rate, and this leaves room for advection in the same cell.
constexpr double diffusion_number = 1.0;
constexpr double decay_number = 2.4;
/// The fifth-order scheme damps the shortest wave at this multiple of the advective rate.
constexpr double upwind_damping = 16.0 / 15;
/// Below the limiter's bound of 1, since the flow may quicken within a step.
constexpr double bounded_number = 0.9;
/// For the buoyancy frequency in any one cell.
constexpr double frequency_number = 1.0;
/// A wave loses (frequency times step)^4 / 12 of its energy in a step: here 5% in ten periods.
constexpr double wave_number = 0.21;

/// The kernels bound diffusion's fastest decay cell by cell, which on a stretched grid is too much.
/// With one diffusivity throughout, this share of their bound is the true rate.
double share_of_diffusion_bound(const Case& setup) {
  constexpr auto rough = Case::Wall::Momentum::rough;
  const Grid& grid = setup.grid;
  if (setup.physics.closure != Closure::none || setup.bottom.momentum == rough ||
      setup.top.momentum == rough || grid.nz == 1) {
    return 1;
  }
  const auto coupling = [&](int k, int other) {
    return 2 / (grid.dz(k) * (grid.dz(k) + grid.dz(std::clamp(other, 0, grid.nz - 1))));
  };
  const double at_wall = has_holding_wall(setup) ? 2 : 0;
  // A rate lies above all the eigenvalues if the matrix less that rate has only negative pivots.
  const auto exceeds_all = [&](double rate) {
    double pivot = -1;
    for (int k = 0; k < grid.nz && pivot < 0; ++k) {
      const double below = coupling(k, k - 1);
      pivot = (k > 0 ? below - below * coupling(k - 1, k) / pivot : at_wall * below) +
              (k + 1 < grid.nz ? 1 : at_wall) * coupling(k, k + 1) - rate;
    }
    return pivot < 0;
  };
  double bound = 0;
  for (int k = 0; k < grid.nz; ++k)
    bound = std::max(bound, 2 * (coupling(k, k - 1) + coupling(k, k + 1)));
  double rate = bound;
  for (int halving = 1; halving < 20; ++halving) {
    if (exceeds_all(rate - std::ldexp(bound, -halving))) rate -= std::ldexp(bound, -halving);
  }
  const double horizontal =
      (grid.nx > 1 ? 4 / square(grid.dx()) : 0) + (grid.ny > 1 ? 4 / square(grid.dy()) : 0);
  return (horizontal + rate) / (horizontal + bound);
}

}  // namespace

StepLimit::StepLimit(const Case& setup)
    : setup_(setup),
      limited_(has_limiter(setup)),
      sponge_(setup.forcing.sponge ? setup.forcing.sponge->rate : 0),
      diffusion_share_(setup.time.step ? share_of_diffusion_bound(setup) : 1),
      pace_(setup) {}

double StepLimit::decay(const FlowRates& rates, double subsidence) const {
  return 2 * diffusion_share_ * rates.diffusion + sponge_ + 2 * subsidence;
}

/// The share of a limited scalar's excess that a substep can take from a cell, over the whole step.
double StepLimit::outflow(const FlowRates& rates, double subsidence) const {
  if (!limited_) return 0;
  return (2 * rates.advection + rates.diffusion + sponge_ + subsidence) /
         (limited_substeps(setup_) - 1);
}

double StepLimit::for_flow(const FlowRates& rates, double time) const {
  const double subsidence = pace_.subsidence_rate(time + hair_at(time));
  const bool upwind = setup_.physics.advection == Advection::upwind5;
  const double damping = decay(rates, subsidence) + (upwind ? upwind_damping * rates.advection : 0);
  return 1 / std::max({rates.advection / setup_.time.cfl, rates.diffusion / diffusion_number,
                       damping / decay_number, outflow(rates, subsidence) / bounded_number,
                       std::sqrt(rates.frequency_squared) / frequency_number,
                       rates.wave_frequency / wave_number});
}

std::string StepLimit::instability(const FlowRates& rates, double time, double step) const {
  struct Bound {
    const char* name;
    double rate;
    double most;
  };
  const double subsidence = pace_.subsidence_rate(time + hair_at(time));
  const std::array<Bound, 6> bounds{{
      {"a Courant number", rates.advection, largest_courant_number(setup_.physics.advection)},
      {"diffusion, sponge and subsidence a decay number", decay(rates, subsidence), stable_decay},
      {"nudging a decay number", pace_.nudging_rate(time + hair_at(time)), stable_decay},
      {"gravity waves a phase per step", rates.wave_frequency, stable_frequency},
      {"the Coriolis force a turn per step", std::abs(setup_.forcing.coriolis), stable_frequency},
      {"a limited scalar an outflow per substep", outflow(rates, subsidence), 1},
  }};
  const Bound& worst = *std::ranges::max_element(
      bounds, {}, [](const Bound& bound) { return bound.rate / bound.most; });
  if (worst.rate * step <= worst.most) return {};
  return fmt::format(
      "time.step = {:g} gives {} of {:.3g}, and is stable only up to {}: shorten it to below "
      "{:.3g}, or "
      "leave it out",
      step, worst.name, worst.rate * step, worst.most, worst.most / worst.rate);
}

}  // namespace slabflow
