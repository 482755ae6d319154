#pragma once

#include "kernels/physics/features.hpp"
#include "kernels/physics/flow.hpp"
#include "kernels/physics/thermodynamics.hpp"

/// The eddy viscosity at a cell's centre. |S|^2 = 2 S_ij S_ij, with each shear averaged from the
/// edges where it lives.
namespace slabflow {

/// The part of |S|^2 without vertical shear.
template <class Level, class Wind>
SLABFLOW_INLINE auto horizontal_strain(const Geometry<Level>& grid, const Wind& wind, Centre at) {
  using enum Axis;
  const auto stretching = square(derivative<x>(grid, wind, at)) +
                          square(derivative<y>(grid, wind, at)) +
                          square(derivative<z>(grid, wind, at));
  const auto shear = square(deformation<x, y>(grid, wind, behind<x>(behind<y>(at)))) +
                     square(deformation<x, y>(grid, wind, ahead<x>(behind<y>(at)))) +
                     square(deformation<x, y>(grid, wind, behind<x>(ahead<y>(at)))) +
                     square(deformation<x, y>(grid, wind, ahead<x>(ahead<y>(at))));
  return 2 * stretching + shear / 4;
}

/// The rest of |S|^2, on the cell's lower or upper face.
template <class Level, class Wind, class At>
SLABFLOW_INLINE auto vertical_shear(const Geometry<Level>& grid, const Wind& wind, At face) {
  using enum Axis;
  return (square(deformation<x, z>(grid, wind, behind<x>(face))) +
          square(deformation<x, z>(grid, wind, ahead<x>(face))) +
          square(deformation<y, z>(grid, wind, behind<y>(face))) +
          square(deformation<y, z>(grid, wind, ahead<y>(face)))) /
         2;
}

template <class Level, class Wind>
SLABFLOW_INLINE auto strain_squared(const Geometry<Level>& grid, const Wind& wind, Centre at) {
  const auto& share = grid.level.face_share;
  return horizontal_strain(grid, wind, at) +
         share.below * vertical_shear(grid, wind, behind<Axis::z>(at)) +
         share.above * vertical_shear(grid, wind, ahead<Axis::z>(at));
}

template <class Real, class Features>
SLABFLOW_INLINE BuoyancyResponse<Real> buoyancy_response(const Air<Real>& air,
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
SLABFLOW_INLINE Real smagorinsky(Real length_squared, Real strain, Real frequency_squared,
                                 Real inverse_prandtl) {
  constexpr Real tiny = Real(1e-30);  // a GPU's square root takes a slow path at zero
  const Real excess = strain - frequency_squared * inverse_prandtl;
  return (excess > tiny ? length_squared : 0) * std::sqrt(larger(excess, tiny));
}

}  // namespace slabflow
