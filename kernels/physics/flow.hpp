#pragma once

#include <array>

#include "kernels/physics/arithmetic.hpp"
#include "kernels/physics/operators.hpp"

namespace slabflow {

/// The constants of the equations.
template <class Real>
struct Coefficients {
  HorizontalSpacing<Real> spacing;
  Real viscosity = 0;
  Real diffusivity = 0;
  Real inverse_prandtl = 0;  ///< turbulent
  Real coriolis = 0;

  /// What limits the step. Smagorinsky's stress grows as the square of the strain, so small
  /// disturbances diffuse with twice the eddy viscosity.
  template <class Wide>
  [[nodiscard]] SLABFLOW_INLINE Wide fastest_diffusivity(Wide eddy_viscosity) const {
    return larger(viscosity, diffusivity) + larger(inverse_prandtl, Real(2)) * eddy_viscosity;
  }
};

/// The fields that tendencies are computed from.
template <class Real>
struct Flow {
  Velocity<Real> velocity;
  Field<Real> heat;            ///< b or theta; null if the case has neither
  Field<Real> water;           ///< qt, likewise
  Field<Real> eddy_viscosity;  ///< zero without a closure

  [[nodiscard]] SLABFLOW_INLINE auto prognostic() const {
    return std::array{velocity.u.values, velocity.v.values, velocity.w.values, heat.values,
                      water.values};
  }

  template <class Wide>
  [[nodiscard]] SLABFLOW_INLINE Flow<Wide> as() const {
    return {velocity.template as<Wide>(), {heat.values}, {water.values}, {eddy_viscosity.values}};
  }
};

/// What moves a scalar, for a kernel that has no use for the flow's own scalars.
template <class Real>
struct Carrier {
  Velocity<Real> velocity;
  Field<Real> eddy_viscosity;

  template <class Wide>
  [[nodiscard]] SLABFLOW_INLINE Carrier<Wide> as() const {
    return {velocity.template as<Wide>(), {eddy_viscosity.values}};
  }
};

/// One Runge-Kutta stage, written so that rounding the weight cannot make a total drift.
template <class Real>
struct Stage {
  Real weight = 1;
  /// The step's length, then its dither. In device memory, so that a graph can replay any step.
  const Real* step = nullptr;

  template <class Wide, Axis Home>
  SLABFLOW_INLINE Wide operator()(const Cell& cell, const Field<Wide, Home>& at_start,
                                  const Field<Wide, Home>& now, Wide tendency) const {
    const Wide start = at_start.only_in(cell);
    const Wide change = now(home<Home>(cell)) - start + *step * tendency;
    // The mean of w is zero, so it has no slow change to lose.
    if constexpr (Home == Axis::z) return start + weight * change;
    return add(start, weight * change);
  }

  /// In single precision, a change of less than half a last place would be lost at every step. The
  /// dither moves the point at which the sum rounds up, so that over many steps it arrives whole.
  template <class Wide>
  [[nodiscard]] SLABFLOW_INLINE Wide add(Wide value, Wide change) const {
    if constexpr (sizeof(Real) == 4) change += step[1] * binade(value);
    return value + change;
  }
};

}  // namespace slabflow
