#pragma once

#include <array>

#include "kernels/level/column.hpp"

namespace slabflow {

template <class Real>
struct Sponge {
  Real sponge_rate;
  Real sponge_rate_on_face;

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k) {
    const auto rate_at = [&](double z) {
      if (z <= column.sponge_start) return Real(0);
      const Real depth = static_cast<Real>(z - column.sponge_start) /
                         static_cast<Real>(column.height() - column.sponge_start);
      return column.sponge_rate * depth * depth;
    };
    sponge_rate = rate_at(column.z_centre(k));
    sponge_rate_on_face = rate_at(column.z_faces[k]);
  }
};

/// What drives one field on one level from outside.
template <class Real>
struct FieldForcing {
  Real sponge_target;
  Real large_scale;  ///< the prescribed tendency, nudging and subsidence together

  SLABFLOW_INLINE static FieldForcing of(const Column<Real>& column, int field, int k) {
    if (field >= column.fields) return {0, 0};
    const auto profile = [&](FieldProfile name) {
      return column.profile(profile_row(name, field), k);
    };
    Real tendency = profile(FieldProfile::tendency);
    if (column.means != nullptr) {
      const auto miss = profile(FieldProfile::nudging_target) - column.mean(field, k);
      tendency += profile(FieldProfile::nudging_rate) * static_cast<Real>(miss);
      if (field >= field_number::heat) tendency += subsidence(column, field, k);
    }
    return {column.initial_mean(field, k), tendency};
  }

 private:
  /// Upwind, since nothing else damps a mean profile in still air. No air enters through a wall.
  SLABFLOW_INLINE static Real subsidence(const Column<Real>& column, int field, int k) {
    const Real velocity = column.profile(profile_row(Profile::subsidence), k);
    const int upstream = column.inside(velocity < 0 ? k + 1 : k - 1);
    const auto change = static_cast<Real>(column.mean(field, upstream) - column.mean(field, k));
    return (velocity < 0 ? -velocity : velocity) * change * 2 /
           (column.dz(k) + column.dz(upstream));
  }
};

/// The forcing of the fields that the fused tendency kernel advances.
template <class Real>
struct LargeScale {
  static constexpr bool varies = true;

  FieldForcing<Real> u_forcing;
  FieldForcing<Real> v_forcing;
  FieldForcing<Real> heat_forcing;
  FieldForcing<Real> water_forcing;
  Real geostrophic_u;
  Real geostrophic_v;

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k) {
    u_forcing = FieldForcing<Real>::of(column, field_number::u, k);
    v_forcing = FieldForcing<Real>::of(column, field_number::v, k);
    heat_forcing = FieldForcing<Real>::of(column, field_number::heat, k);
    water_forcing = FieldForcing<Real>::of(column, field_number::water, k);
    geostrophic_u = column.profile(profile_row(Profile::geostrophic_u), k);
    geostrophic_v = column.profile(profile_row(Profile::geostrophic_v), k);
  }
};

}  // namespace slabflow
