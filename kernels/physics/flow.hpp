#pragma once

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
  [[nodiscard]] SLABFLOW_INLINE Real fastest_diffusivity(Real eddy_viscosity) const {
    return larger(viscosity, diffusivity) + larger(inverse_prandtl, Real(2)) * eddy_viscosity;
  }
};

/// The fields that tendencies are computed from.
template <class Real>
struct Flow {
  Velocity<Real> velocity;
  Field<Real> heat;            ///< b or theta, if the case has it
  Field<Real> water;           ///< qt, likewise
  Field<Real> eddy_viscosity;  ///< zero without a closure
};

/// One Runge-Kutta stage, written so that rounding the weight cannot make a total drift.
template <class Real>
struct Stage {
  Real weight = 1;
  const Real* step = nullptr;  ///< in device memory, so that a graph can replay any step

  template <Axis Home>
  SLABFLOW_INLINE Real operator()(const Cell& cell, const Field<Real, Home>& at_start,
                                  const Field<Real, Home>& now, Real tendency) const {
    const Real start = at_start.only_in(cell);
    return start + weight * (now(home<Home>(cell)) - start + *step * tendency);
  }
};

}  // namespace slabflow
