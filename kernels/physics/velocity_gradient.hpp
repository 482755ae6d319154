#pragma once

#include "kernels/physics/arithmetic.hpp"
#include "kernels/physics/operators.hpp"

/// What pictures of vortices are made from, at a cell's centre.
namespace slabflow {

/// du_Component / dx_Along.
template <Axis Component, Axis Along, class Level, class Real>
SLABFLOW_INLINE Real gradient(const Geometry<Level>& grid, const Velocity<Real>& wind, Centre at) {
  if constexpr (Component == Along) {
    return derivative<Along>(grid, wind, at);
  } else {
    const auto on = [&](auto face) {
      if constexpr (Along == Axis::z) {
        return centred_lapse(grid, wind, face);
      } else {
        return (derivative<Along>(grid, wind, behind<Along>(face)) +
                derivative<Along>(grid, wind, ahead<Along>(face))) /
               2;
      }
    };
    return (on(behind<Component>(at)) + on(ahead<Component>(at))) / 2;
  }
}

template <class Level, class Real>
SLABFLOW_INLINE Real vorticity_magnitude(const Geometry<Level>& grid, const Velocity<Real>& wind,
                                         Centre at) {
  using enum Axis;
  return std::sqrt(square(gradient<z, y>(grid, wind, at) - gradient<y, z>(grid, wind, at)) +
                   square(gradient<x, z>(grid, wind, at) - gradient<z, x>(grid, wind, at)) +
                   square(gradient<y, x>(grid, wind, at) - gradient<x, y>(grid, wind, at)));
}

/// Half of rotation squared less strain squared: positive inside a vortex.
template <class Level, class Real>
SLABFLOW_INLINE Real q_criterion(const Geometry<Level>& grid, const Velocity<Real>& wind,
                                 Centre at) {
  using enum Axis;
  const Real stretching = square(gradient<x, x>(grid, wind, at)) +
                          square(gradient<y, y>(grid, wind, at)) +
                          square(gradient<z, z>(grid, wind, at));
  return -stretching / 2 - gradient<x, y>(grid, wind, at) * gradient<y, x>(grid, wind, at) -
         gradient<x, z>(grid, wind, at) * gradient<z, x>(grid, wind, at) -
         gradient<y, z>(grid, wind, at) * gradient<z, y>(grid, wind, at);
}

}  // namespace slabflow
