#pragma once

#include <array>
#include <cstdint>

#include "kernels/physics/flow.hpp"
#include "kernels/physics/similarity.hpp"

namespace slabflow {

enum class WallCondition : std::uint8_t { flux, value, gradient };

/// The floor or the lid, and the fluxes through it: kinematic and positive upward.
template <class Real>
struct Wall {
  int level = 0;    ///< the one that touches it
  Real inward = 1;  ///< the sign of z that points into the fluid
  Real distance = 0;
  bool no_slip = false;
  std::array<Real, 2> frame_velocity{};
  const WallCondition* conditions = nullptr;  ///< by field number
  const Real* amounts = nullptr;              ///< likewise, at the stage's time
  const Real* subsidence = nullptr;           ///< the large-scale w beside it, at that time

  // On a rough wall only.
  SimilarityTable<Real> similarity;
  Known known = Known::wind_and_flux;
  Real fixed_friction = 0;
  /// One value per column, in m/s: flux over the difference between wall and air.
  Real* drag = nullptr;
  Real* transfer = nullptr;
  int level_start = 0;  ///< of `level` in a field

  [[nodiscard]] SLABFLOW_INLINE bool is_rough() const { return drag != nullptr; }

  /// The cell's place in `drag` and `transfer`.
  [[nodiscard]] SLABFLOW_INLINE Cell column_of(Cell cell) const {
    cell.index -= level_start;
    return cell;
  }

  /// What an upward flux through the wall does to the cell beside it.
  template <class Level>
  [[nodiscard]] SLABFLOW_INLINE Real tendency_per_flux(const Level& terms) const {
    return inward > 0 ? terms.flux_weight[1].below : -terms.flux_weight[1].above;
  }

  template <Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Real relative_wind(const Field<Real, Home>& wind,
                                                   const Cell& cell) const {
    return wind(home<Home>(cell)) + frame_velocity[static_cast<int>(Home)];
  }

  template <Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Real momentum_flux(const Coefficients<Real>& constants,
                                                   const Field<Real, Home>& wind,
                                                   const Cell& cell) const {
    const Cell column = column_of(cell);
    const Real smooth = no_slip ? constants.viscosity / distance : 0;
    const Real speed = is_rough() ? Field<Real>{drag}.near(home<Home>(column)) : smooth;
    return -inward * speed * relative_wind(wind, cell);
  }

  [[nodiscard]] SLABFLOW_INLINE Real scalar_flux(const Coefficients<Real>& constants,
                                                 const Flow<Real>& flow, int field,
                                                 const Field<Real>& scalar,
                                                 const Cell& cell) const {
    const Real amount = amounts[field];
    if (conditions[field] == WallCondition::flux) return amount;
    if (conditions[field] == WallCondition::gradient) {
      const Real eddy = constants.inverse_prandtl * flow.eddy_viscosity(Centre{cell});
      return -(constants.diffusivity + eddy) * amount;
    }
    const Real speed =
        is_rough() ? transfer[column_of(cell).index] : constants.diffusivity / distance;
    const Real inflow = larger(inward * *subsidence, Real(0));
    return inward * (speed + inflow) * (amount - scalar(Centre{cell}));
  }
};

}  // namespace slabflow
