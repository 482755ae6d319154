#pragma once

#include <array>
#include <cstdint>

#include "mesh/device.hpp"

namespace slabflow {

/// Forcing profiles that the host samples at each level's centre, for each stage's time.
enum class ForcingProfile : std::uint8_t { geostrophic_u, geostrophic_v, subsidence, count };
enum class FieldProfile : std::uint8_t { tendency, nudging_target, nudging_rate, count };

constexpr int profile_row(ForcingProfile profile) {
  return static_cast<int>(profile);
}

constexpr int profile_row(FieldProfile profile, int field) {
  return profile_row(ForcingProfile::count) + field * static_cast<int>(FieldProfile::count) +
         static_cast<int>(profile);
}

/// Positions in the list of prognostic fields.
namespace field_number {
inline constexpr int u = 0;
inline constexpr int v = 1;
inline constexpr int w = 2;
inline constexpr int heat = 3;  ///< b or theta, or else the first tracer
inline constexpr int water = 4;
}  // namespace field_number

/// Walls and forcing act on every field but w. This is a field's position among those.
constexpr int forced_position(int field) {
  return field < field_number::w ? field : field - 1;
}

constexpr int forced_field(int position) {
  return position < field_number::w ? position : position + 1;
}

/// All that level terms are made from. Tables cover the whole domain, and hold values as the
/// fields store them: less the frame's velocity and the temperature offset.
template <class Real>
struct Column {
  int nz = 0;
  const double* z_faces = nullptr;
  Real horizontal_diffusion = 0;  ///< 2 / dx^2 + 2 / dy^2, without directions of one cell
  Real vertical_diffusion = 1;    ///< 0 for a single level that no wall holds

  int fields = 0;
  const Real* initial_means = nullptr;  ///< [field][level]
  /// [forced position][level], kept up where the sponge or nudging acts; null without either.
  const double* means = nullptr;
  const Real* profiles = nullptr;  ///< [profile_row][level]
  /// [floor, lid][field]: the gradient in the air that subsidence brings in.
  const Real* inflow_gradients = nullptr;
  bool subsidence_moves_wind = true;

  static constexpr int reference_intervals = 1024;
  const double* inverse_theta = nullptr;  ///< 1 / virtual theta at even heights; null without theta
  Real theta_offset = 0;
  bool moist = false;
  bool anelastic = false;
  double surface_exner = 1;
  int quadrature_points = 0;  ///< 0 if nothing needs the reference pressure

  Real smagorinsky_constant = 0;
  /// The closure's filter is a box, or in two dimensions a rectangle, which may lie flat.
  enum class Filter : std::uint8_t { box, upright, flat } filter = Filter::box;
  Real filter_base = 0;              ///< the product of its horizontal sides
  std::array<bool, 2> wall_damps{};  ///< floor and lid
  std::array<Real, 2> roughness{};
  double sponge_start = 0;
  Real sponge_rate = 0;

  /// Beyond a wall, these repeat the nearest level.
  [[nodiscard]] SLABFLOW_INLINE int inside(int k) const { return k < 0 ? 0 : k < nz ? k : nz - 1; }
  [[nodiscard]] SLABFLOW_INLINE Real dz(int k) const {
    return static_cast<Real>(z_faces[inside(k) + 1] - z_faces[inside(k)]);
  }
  [[nodiscard]] SLABFLOW_INLINE double z_centre(int k) const {
    return (z_faces[k] + z_faces[k + 1]) / 2;
  }
  [[nodiscard]] SLABFLOW_INLINE double height() const { return z_faces[nz]; }

  [[nodiscard]] SLABFLOW_INLINE Real profile(int row, int k) const {
    return profiles[row * nz + k];
  }
  [[nodiscard]] SLABFLOW_INLINE double mean(int field, int k) const {
    return means[forced_position(field) * nz + k];
  }
  [[nodiscard]] SLABFLOW_INLINE Real initial_mean(int field, int k) const {
    return field < fields ? initial_means[field * nz + inside(k)] : 0;
  }

  /// 1 / reference virtual theta, at a share of the domain's height.
  [[nodiscard]] SLABFLOW_INLINE double inverse_theta_at(double share) const {
    const double position = share * reference_intervals;
    const int whole = static_cast<int>(position);
    const int node = whole < reference_intervals ? whole : reference_intervals - 1;
    return inverse_theta[node] +
           (position - node) * (inverse_theta[node + 1] - inverse_theta[node]);
  }
};

}  // namespace slabflow
