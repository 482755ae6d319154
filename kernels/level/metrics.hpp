#pragma once

#include <array>

#include "kernels/level/hydrostatics.hpp"

/// Level terms of the grid. Heights count half cells from the level's centre, as in Site: -2 is
/// the centre below, -1 the lower face and 1 the upper face.
namespace slabflow {

template <class Real>
struct BelowAbove {
  Real below;
  Real above;
};

template <class Real>
struct VerticalSpacing {
  /// At heights -2 to 1. Zero on a wall, so that no stencil carries a flux through it: the wall
  /// kernels add that.
  std::array<Real, 4> inverse_dz;
  /// Turns values on the two faces into one at the centre; one-sided next to a wall.
  BelowAbove<Real> face_share;
  Real w_is_free;       ///< 0 on the floor, else 1
  Real diffusion_rate;  ///< half the Laplacian's largest eigenvalue, at most

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k) {
    const Real dz = column.dz(k);
    const Real below = 2 / (column.dz(k - 1) + dz);
    const Real above = 2 / (dz + column.dz(k + 1));
    const Real open_below = k > 0 ? 1 : 0;
    const Real open_above = k + 1 < column.nz ? 1 : 0;
    inverse_dz = {1 / column.dz(k - 1), open_below * below, 1 / dz, open_above * above};
    face_share = {open_below * (1 - open_above / 2), open_above * (1 - open_below / 2)};
    w_is_free = open_below;
    diffusion_rate =
        column.horizontal_diffusion + column.vertical_diffusion * (below + above) * inverse_dz[2];
  }
};

/// Weights that make fluxes conserve mass, on a stretched grid and with a varying density.
template <class Real>
struct MassWeights {
  /// At heights -1 and 0: the density of the side that a flux crosses, over the mass between.
  std::array<BelowAbove<Real>, 2> flux_weight;
  /// At heights -2 to 0: interpolates in z the velocity that carries w. The control volumes of w
  /// then obey continuity too, which is what conserves energy.
  std::array<BelowAbove<Real>, 3> carrier_weight;

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k, const Hydrostatics<Real>& faces) {
    const Real lowest = faces[0].density;
    const Real lower = faces[1].density;
    const Real upper = faces[2].density;
    const Real centre_below = (lowest + lower) / 2;
    const Real centre = (lower + upper) / 2;
    const Real mass_below = centre_below * column.dz(k - 1);
    const Real mass = centre * column.dz(k);
    const Real per_face_mass = 2 / (lower * (column.dz(k - 1) + column.dz(k)));
    const Real per_mass = 1 / mass;
    flux_weight = {{{centre_below * per_face_mass, centre * per_face_mass},
                    {lower * per_mass, upper * per_mass}}};
    const auto halves = [](Real a, Real b, Real scale) {
      return BelowAbove<Real>{a * scale / 2, b * scale / 2};
    };
    carrier_weight = {halves(lowest, lower, 1 / centre_below),
                      halves(mass_below, mass, per_face_mass), halves(lower, upper, 1 / centre)};
  }
};

/// An upwind value is a centred one plus a dissipative part, each from up to three pairs of cells.
/// The weights are in sixtieths.
template <class Real>
struct UpwindWeights {
  std::array<Real, 3> centred;
  std::array<Real, 2> dissipative;  ///< the third equals `centred[2]`
  Real sees_upstream;               ///< 0 where the second cell upstream may lie beyond a wall

  /// Fifth order with three cells on either side, third with two, second with one.
  SLABFLOW_INLINE static constexpr UpwindWeights with_room_for(int cells) {
    if (cells >= 3) return {{37, -8, 1}, {10, -5}, 1};
    if (cells == 2) return {{35, -5, 0}, {15, -5}, 1};
    return {{30, 0, 0}, {0, 0}, 0};
  }
};

template <class Real>
struct VerticalUpwinding {
  std::array<UpwindWeights<Real>, 4> upwind_weights;  ///< at heights -2 to 1

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k) {
    SLABFLOW_UNROLLED for (int n = 0; n < 4; ++n) {
      const int from_floor = 2 * k + n - 1;
      const int from_lid = 2 * column.nz - from_floor;
      const int nearest = from_floor < from_lid ? from_floor : from_lid;
      upwind_weights[n] = UpwindWeights<Real>::with_room_for((nearest + 1) / 2);
    }
  }
};

}  // namespace slabflow
