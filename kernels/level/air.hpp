#pragma once

#include "kernels/level/hydrostatics.hpp"
#include "kernels/physics/thermodynamics.hpp"

/// Level terms of the thermodynamics.
namespace slabflow {

template <class Real>
SLABFLOW_INLINE Air<Real> air_at(const Column<Real>& column, double z, Real exner, Real pressure,
                                 Real resting_heat) {
  const double per_unit = column.inverse_theta == nullptr
                              ? 1
                              : constants::gravity * column.inverse_theta_at(z / column.height());
  Air<Real> air{static_cast<Real>(per_unit),
                column.theta_offset,
                exner,
                pressure,
                Real(condensation_heating) / exner,
                0,
                0};
  if (column.moist) draw_clear_line(air, resting_heat);
  return air;
}

template <class Real>
struct CentreAir {
  Air<Real> centre_air;

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k, const Hydrostatics<Real>& faces) {
    centre_air = air_at(column, column.z_centre(k), (faces[1].exner + faces[2].exner) / 2,
                        (faces[1].pressure + faces[2].pressure) / 2,
                        column.initial_mean(field_number::heat, k));
  }
};

template <class Real>
struct FaceAir {
  Air<Real> face_air;
  /// The initial mean. The pressure would cancel its buoyancy, but lose digits doing so.
  Real resting_heat;

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k, const Hydrostatics<Real>& faces) {
    const auto on_face = [&](int field) {
      return (column.initial_mean(field, k - 1) + column.initial_mean(field, k)) / 2;
    };
    resting_heat = on_face(field_number::heat);
    face_air = air_at(column, column.z_faces[k], faces[1].exner, faces[1].pressure, resting_heat);
    if (column.moist) {
      resting_heat = virtual_theta(face_air, resting_heat, on_face(field_number::water), Real(0));
    }
  }
};

}  // namespace slabflow
