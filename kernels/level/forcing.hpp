#pragma once

#include <array>

#include "kernels/level/metrics.hpp"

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

/// The rates at which the large-scale vertical wind replaces a cell's air by that of the cells
/// below and above. Upwind, since nothing else damps a profile in still air.
template <class Real>
struct Subsidence {
  static constexpr bool varies = true;

  BelowAbove<Real> scalar_subsidence;
  BelowAbove<Real> wind_subsidence;

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k) {
    const Real velocity = column.profile(profile_row(ForcingProfile::subsidence), k);
    const int upstream = velocity < 0 ? k + 1 : k - 1;
    const Real rate = upstream == column.inside(upstream)
                          ? 2 * velocity / (column.dz(k) + column.dz(upstream))
                          : 0;
    scalar_subsidence = {rate > 0 ? rate : 0, rate < 0 ? -rate : 0};
    wind_subsidence = column.subsidence_moves_wind ? scalar_subsidence : BelowAbove<Real>{};
  }
};

/// What drives one field on one level from outside.
template <class Real>
struct FieldForcing {
  Real mean;         ///< what the sponge damps towards
  Real large_scale;  ///< the prescribed tendency, nudging, and subsidence through a wall

  SLABFLOW_INLINE static FieldForcing of(const Column<Real>& column, int field, int k) {
    if (field >= column.fields || field == field_number::w) return {0, 0};
    const auto profile = [&](FieldProfile name) {
      return column.profile(profile_row(name, field), k);
    };
    const double mean = column.means != nullptr ? column.mean(field, k) : 0;
    const auto miss = static_cast<Real>(profile(FieldProfile::nudging_target) - mean);
    return {static_cast<Real>(mean), profile(FieldProfile::tendency) +
                                         profile(FieldProfile::nudging_rate) * miss +
                                         inflow(column, field, k)};
  }

 private:
  SLABFLOW_INLINE static Real inflow(const Column<Real>& column, int field, int k) {
    const Real velocity = column.profile(profile_row(ForcingProfile::subsidence), k);
    const bool from_lid = velocity < 0;
    if (k != (from_lid ? column.nz - 1 : 0)) return 0;
    return -velocity * column.inflow_gradients[(from_lid ? column.fields : 0) + field];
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
    geostrophic_u = column.profile(profile_row(ForcingProfile::geostrophic_u), k);
    geostrophic_v = column.profile(profile_row(ForcingProfile::geostrophic_v), k);
  }

  SLABFLOW_INLINE void set(int field, const FieldForcing<Real>& forcing) {
    if (field == field_number::u) u_forcing = forcing;
    if (field == field_number::v) v_forcing = forcing;
    if (field == field_number::heat) heat_forcing = forcing;
    if (field == field_number::water) water_forcing = forcing;
  }
};

}  // namespace slabflow
