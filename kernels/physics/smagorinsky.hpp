#pragma once

#include "kernels/physics/features.hpp"
#include "kernels/physics/flow.hpp"
#include "kernels/physics/thermodynamics.hpp"

/// The eddy viscosity at a cell's centre. |S|^2 = 2 S_ij S_ij, with each shear averaged from the
/// edges where it lives.
namespace slabflow {

/// The squared shear in the plane of A and B, summed over the edges on both sides along A.
template <Axis A, Axis B, int Slot, class Level, class Wind, class At, class Sides>
SLABFLOW_INLINE auto shear_beside(const Geometry<Level>& grid, const Wind& wind, At site,
                                  const Sides& sides) {
  const auto on_edge = [&](auto edge)
                           SLABFLOW_INLINED { return square(deformation<A, B>(grid, wind, edge)); };
  return sides.template both<A, Slot>(site, on_edge).sum();
}

/// The part of |S|^2 without vertical shear.
template <class Level, class Wind, class Sides = RecomputedSides<typename Level::Real>>
SLABFLOW_INLINE auto horizontal_strain(const Geometry<Level>& grid, const Wind& wind, Centre at,
                                       const Sides& sides = {}) {
  using enum Axis;
  const auto stretching = square(derivative<x>(grid, wind, at)) +
                          square(derivative<y>(grid, wind, at)) +
                          square(derivative<z>(grid, wind, at));
  const auto shear = [&](auto face) SLABFLOW_INLINED {
    return shear_beside<x, y, 0>(grid, wind, face, sides);
  };
  return 2 * stretching + sides.template both<y>(at, shear).sum() / 4;
}

template <class Level, class Wind, class Sides>
SLABFLOW_INLINE auto strain_squared(const Geometry<Level>& grid, const Wind& wind, Centre at,
                                    const Sides& sides) {
  using enum Axis;
  const auto& share = grid.level.face_share;
  const auto horizontal = horizontal_strain(grid, wind, at, sides);
  auto [below, above] = sides.template both<z>(at, [&](auto face) SLABFLOW_INLINED {
    return shear_beside<x, z, 1>(grid, wind, face, sides) +
           shear_beside<y, z, 1>(grid, wind, face, sides);
  });
  return horizontal + (share.below * below + share.above * above) / 2;
}

template <class Real, class Features>
SLABFLOW_INLINE BuoyancyResponse<Real> buoyancy_response(const Air<Scalar<Real>>& air,
                                                         const Flow<Real>& flow,
                                                         const Features& features, Centre at) {
  if (features.has(feature::moisture)) return moist_response(air, flow.heat(at), flow.water(at));
  return {air.buoyancy_per_unit, 0};
}

/// N^2. Inside a cloud it counts the heat that rising air gains by condensation.
template <class Level, class Real, class Features>
SLABFLOW_INLINE Real stratification(const Geometry<Level>& grid, const Flow<Real>& flow,
                                    const Features& features, Centre at) {
  if (!features.has(feature::buoyancy)) return 0;
  auto response = buoyancy_response(grid.level.centre_air, flow, features, at);
  const Real heat = centred_lapse(grid, flow.heat, at);
  if (!features.has(feature::moisture)) return response.to_heat * heat;
  return response(heat, centred_lapse(grid, flow.water, at));
}

/// l^2 |S| sqrt(1 - Ri / Pr), and zero above that Richardson number.
template <class Real>
SLABFLOW_INLINE Real smagorinsky(Scalar<Real> length_squared, Real strain, Real frequency_squared,
                                 Scalar<Real> inverse_prandtl) {
  constexpr Real tiny = Real(1e-30);  // a GPU's square root takes a slow path at zero
  const Real excess = strain - frequency_squared * inverse_prandtl;
  return either(excess > tiny, Real(length_squared), Real(0)) * sqrt(larger(excess, tiny));
}

}  // namespace slabflow
