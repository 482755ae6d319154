#pragma once

#include "kernels/level/forcing.hpp"
#include "kernels/physics/advection.hpp"
#include "kernels/physics/features.hpp"
#include "kernels/physics/flow.hpp"
#include "kernels/physics/thermodynamics.hpp"

namespace slabflow {

/// The terms of the equations in one cell, each as its contribution to d/dt. The time step and
/// the statistics both use them, so the budgets close.
template <class Level, class Features>
struct Terms {
  using Real = typename Level::Real;

  const Coefficients<Real>& constants;
  const Flow<Real>& flow;
  const Features& features;
  const Level& level;
  const Cell& cell;

  [[nodiscard]] SLABFLOW_INLINE Geometry<Level> grid() const { return {constants.spacing, level}; }

  template <class Scheme, Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Real advection_by(const Field<Real, Home>& q) const {
    const AdvectiveFlux<Scheme, Level, Real, Home> flux{level, flow.velocity, q};
    return -flux.scale * divergence(grid(), flux, home<Home>(cell));
  }

  /// What that advection carries up through the cell's lower face.
  template <class Scheme, Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Real upward_flux_by(const Field<Real, Home>& q) const {
    const AdvectiveFlux<Scheme, Level, Real, Home> flux{level, flow.velocity, q};
    return flux.scale * flux.template across<Axis::z>(behind<Axis::z>(home<Home>(cell)));
  }

  template <Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Real advection(const Field<Real, Home>& q) const {
    return features.has(feature::upwind) ? advection_by<Upwind>(q) : advection_by<Centred>(q);
  }

  template <class At>
  [[nodiscard]] SLABFLOW_INLINE Real viscosity(At site) const {
    if (!features.has(feature::closure)) return constants.viscosity;
    return constants.viscosity + flow.eddy_viscosity.near(site);
  }

  template <class At>
  [[nodiscard]] SLABFLOW_INLINE Real diffusivity(At site) const {
    if (!features.has(feature::closure)) return constants.diffusivity;
    return constants.diffusivity + constants.inverse_prandtl * flow.eddy_viscosity.near(site);
  }

  /// Molecular and subgrid together: the stress on a velocity, K grad q for a scalar.
  template <Axis Home>
  struct Stress {
    const Terms& terms;
    const Field<Real, Home>& q;

    template <Axis A, class At>
    [[nodiscard]] SLABFLOW_INLINE Real across(At side) const {
      if constexpr (Home == Axis::none) {
        return terms.diffusivity(side) * derivative<A>(terms.grid(), q, side);
      } else {
        return terms.viscosity(side) *
               deformation<A, Home>(terms.grid(), terms.flow.velocity, side);
      }
    }
  };

  template <Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Stress<Home> stress(const Field<Real, Home>& q) const {
    return {*this, q};
  }

  template <Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Real diffusion(const Field<Real, Home>& q) const {
    return divergence(grid(), stress(q), home<Home>(cell));
  }

  [[nodiscard]] SLABFLOW_INLINE Real coriolis_on_u() const {
    return constants.coriolis * (flow.velocity.v.near(home<Axis::x>(cell)) - level.geostrophic_v);
  }

  [[nodiscard]] SLABFLOW_INLINE Real coriolis_on_v() const {
    return constants.coriolis * (level.geostrophic_u - flow.velocity.u.near(home<Axis::y>(cell)));
  }

  [[nodiscard]] SLABFLOW_INLINE Real buoyancy() const {
    if (!features.has(feature::buoyancy)) return 0;
    const auto face = home<Axis::z>(cell);
    Real heat = flow.heat.near(face);
    if (features.has(feature::moisture)) {
      const Real water = flow.water.near(face);
      heat =
          virtual_theta(level.face_air, heat, water, condense(level.face_air, heat, water).water);
    }
    return level.face_air.buoyancy_per_unit * (heat - level.resting_heat);
  }

  /// The large-scale tendency and the sponge.
  template <Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Real forcing(const Field<Real, Home>& q,
                                             const FieldForcing<Real>& by) const {
    return by.large_scale + level.sponge_rate * (by.sponge_target - q(home<Home>(cell)));
  }

  /// The whole tendency of a scalar.
  [[nodiscard]] SLABFLOW_INLINE Real scalar(const Field<Real>& q,
                                            const FieldForcing<Real>& by) const {
    const Real carried = features.has(feature::limiter) ? advection_by<Limited>(q) : advection(q);
    return carried + diffusion(q) + forcing(q, by);
  }

  [[nodiscard]] SLABFLOW_INLINE Real sponge_on_w() const {
    return -level.sponge_rate_on_face * flow.velocity.w(home<Axis::z>(cell));
  }
};

}  // namespace slabflow
