#pragma once

#include "kernels/physics/sides.hpp"

/// Second-order differences on the staggered grid.
namespace slabflow {

template <class Real>
struct HorizontalSpacing {
  /// Zero in a direction of one cell, where nothing varies.
  Real inverse_dx = 0;
  Real inverse_dy = 0;
};

/// The grid around one level. `Level` holds VerticalSpacing and, for a divergence, MassWeights.
template <class Level>
struct Geometry {
  using Real = typename Level::Real;

  const HorizontalSpacing<Real>& spacing;
  const Level& level;
};

template <Axis A, class At, class Level>
SLABFLOW_INLINE auto inverse_spacing(const Geometry<Level>& grid) {
  if constexpr (A == Axis::z) {
    return grid.level.inverse_dz[At::z + 2];
  } else {
    return A == Axis::x ? grid.spacing.inverse_dx : grid.spacing.inverse_dy;
  }
}

template <Axis A, class Level, class Quantity, class At>
SLABFLOW_INLINE auto derivative(const Geometry<Level>& grid, const Quantity& quantity, At site) {
  return (quantity(ahead<A>(site)) - quantity(behind<A>(site))) * inverse_spacing<A, At>(grid);
}

/// The derivative in z at a centre, from the levels on both sides where there are two.
template <class Level, class Quantity, class At>
SLABFLOW_INLINE auto centred_lapse(const Geometry<Level>& grid, const Quantity& quantity, At site) {
  const auto& share = grid.level.face_share;
  return share.below * derivative<Axis::z>(grid, quantity, behind<Axis::z>(site)) +
         share.above * derivative<Axis::z>(grid, quantity, ahead<Axis::z>(site));
}

template <Axis A, class Flux, class At, class Sides>
SLABFLOW_INLINE auto fluxes(const Flux& flux, At site, const Sides& sides) {
  return sides.template both<A>(
      site, [&](auto side) SLABFLOW_INLINED { return flux.template across<A>(side); });
}

/// (1 / rho) div(rho F) around a site. `flux.across<A>(side)` gives F on a side of its volume.
template <class Level, class Flux, class At, class Sides = RecomputedSides<typename Level::Real>>
SLABFLOW_INLINE auto divergence(const Geometry<Level>& grid, const Flux& flux, At site,
                                const Sides& sides = {}) {
  using enum Axis;
  const auto& weight = grid.level.flux_weight[At::z + 1];
  const auto along_x = fluxes<x>(flux, site, sides).change() * grid.spacing.inverse_dx;
  const auto horizontal = along_x + fluxes<y>(flux, site, sides).change() * grid.spacing.inverse_dy;
  auto [below, above] = fluxes<z>(flux, site, sides);
  return horizontal + weight.above * above - weight.below * below;
}

template <class Real>
struct MassFlux {
  const Velocity<Real>& velocity;

  template <Axis A, class At>
  [[nodiscard]] SLABFLOW_INLINE Real across(At side) const {
    return velocity(side);
  }
};

/// du_A / dx_B + du_B / dx_A, on the edge or centre where both derivatives meet.
template <Axis A, Axis B, class Level, class Wind, class At>
SLABFLOW_INLINE auto deformation(const Geometry<Level>& grid, const Wind& wind, At site) {
  if constexpr (A == B) {
    return 2 * derivative<A>(grid, wind, site);
  } else if constexpr (B < A) {
    return deformation<B, A>(grid, wind, site);  // one spelling, so that it is computed once
  } else {
    return derivative<A>(grid, wind, site) + derivative<B>(grid, wind, site);
  }
}

}  // namespace slabflow
