#pragma once

#include <array>
#include <cmath>

#include "kernels/level/column.hpp"
#include "kernels/physics/constants.hpp"

/// The reference state: the one costly input that level terms share.
namespace slabflow {

template <class Real>
struct ReferenceState {
  Real exner;
  Real pressure;
  Real density;  ///< 1 under the Boussinesq approximation
};

/// The reference state on faces k - 1, k and k + 1.
inline constexpr int hydrostatic_faces = 3;
template <class Real>
using Hydrostatics = std::array<ReferenceState<Real>, hydrostatic_faces>;

template <class Real>
SLABFLOW_INLINE double hydrostatic_height(const Column<Real>& column, int k, int face) {
  return column.z_faces[k + face > 0 ? k + face - 1 : 0];
}

/// 1 / theta at one of the quadrature's midpoints between the ground and height z.
template <class Real>
SLABFLOW_INLINE double hydrostatic_sample(const Column<Real>& column, double z, int point) {
  const double spacing = z / (column.height() * column.quadrature_points);
  return column.inverse_theta_at((point + 0.5) * spacing);
}

/// Adds up every `stride`-th sample.
template <class Real>
SLABFLOW_INLINE double hydrostatic_sum(const Column<Real>& column, double z, int first,
                                       int stride) {
  double sum = 0;
  SLABFLOW_ROLLED for (int point = first; point < column.quadrature_points; point += stride) {
    sum += hydrostatic_sample(column, z, point);
  }
  return sum;
}

/// The state at height z, from the whole of `hydrostatic_sum`.
template <class Real>
SLABFLOW_INLINE ReferenceState<Real> reference_state(const Column<Real>& column, double z,
                                                     double sum) {
  using namespace constants;
  if (column.quadrature_points == 0) return {1, Real(standard_pressure), 1};
  const auto exner = static_cast<Real>(column.surface_exner - gravity / heat_capacity * sum * z /
                                                                  column.quadrature_points);
  const Real pressure = Real(standard_pressure) * std::pow(exner, Real(heat_capacity / dry_gas));
  if (!column.anelastic) return {exner, pressure, 1};
  const auto inverse_theta = static_cast<Real>(column.inverse_theta_at(z / column.height()));
  return {exner, pressure, pressure * inverse_theta / (Real(dry_gas) * exner)};
}

/// One thread does it all.
template <class Real>
SLABFLOW_INLINE Hydrostatics<Real> hydrostatics_at(const Column<Real>& column, int k) {
  Hydrostatics<Real> faces{};
  SLABFLOW_UNROLLED for (int face = 0; face < hydrostatic_faces; ++face) {
    const double z = hydrostatic_height(column, k, face);
    faces[face] = reference_state(column, z, hydrostatic_sum(column, z, 0, 1));
  }
  return faces;
}

}  // namespace slabflow
