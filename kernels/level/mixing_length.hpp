#pragma once

#include <cmath>

#include "kernels/level/column.hpp"
#include "kernels/physics/constants.hpp"

namespace slabflow {

/// Smagorinsky's length, damped towards the nearer wall that holds the flow back.
template <class Real>
struct MixingLength {
  Real mixing_length_squared;

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k) {
    const Real free = column.smagorinsky_constant * filter_width(column, k);
    const double z = column.z_centre(k);
    const bool lid = column.wall_damps[1] && (!column.wall_damps[0] || 2 * z > column.height());
    const Real distance = lid ? static_cast<Real>(column.height() - z) + column.roughness[1]
                              : static_cast<Real>(z) + column.roughness[0];
    const Real ratio =
        lid || column.wall_damps[0] ? free / (Real(constants::von_karman) * distance) : 0;
    mixing_length_squared = free * free / (1 + ratio * ratio);
  }

 private:
  SLABFLOW_INLINE static Real filter_width(const Column<Real>& column, int k) {
    using Filter = typename Column<Real>::Filter;
    const Real size = column.filter_base * (column.filter == Filter::flat ? 1 : column.dz(k));
    return column.filter == Filter::box ? std::cbrt(size) : std::sqrt(size);
  }
};

}  // namespace slabflow
