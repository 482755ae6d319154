#pragma once

#include "kernels/level/forcing.hpp"
#include "kernels/physics/advection.hpp"
#include "kernels/physics/features.hpp"
#include "kernels/physics/flow.hpp"
#include "kernels/physics/thermodynamics.hpp"

namespace slabflow {

/// The terms of the equations in one cell, each as its contribution to d/dt. The time step and
/// the statistics both use them, so the budgets close. With a Carrier for its `Fluid`, a term that
/// needs heat or water does not compile.
template <class Level, class Features, class Real = typename Level::Real, class Fluid = Flow<Real>>
struct Terms {
  using Factor = Scalar<Real>;

  const Coefficients<Scalar<Real>>& constants;
  const Fluid& flow;
  const Features& features;
  const Level& level;
  const Cell& cell;
  Factor floor = 0;  ///< of the scalar at hand, under feature::floor

  [[nodiscard]] SLABFLOW_INLINE Geometry<Level> grid() const { return {constants.spacing, level}; }

  /// Hands `use` the AdvectiveFlux of q under the scheme in force.
  template <Axis Home, class Use>
  [[nodiscard]] SLABFLOW_INLINE Real with_advective_flux(const Field<Real, Home>& q,
                                                         const Use& use) const {
    if constexpr (Home == Axis::none && Features::may_have(feature::limiter)) {
      if (features.has(feature::limiter))
        return use(AdvectiveFlux<Limited, Level, Real, Home>{level, flow.velocity, q});
    }
    if constexpr (Features::may_have(feature::upwind)) {
      if (features.has(feature::upwind)) return with_scheme<Upwind>(q, use);
    }
    return with_scheme<Centred>(q, use);
  }

  template <class Scheme, Axis Home, class Use>
  [[nodiscard]] SLABFLOW_INLINE Real with_scheme(const Field<Real, Home>& q, const Use& use) const {
    if constexpr (Home == Axis::none && Features::may_have(feature::floor)) {
      if (features.has(feature::floor))
        return use(FlooredFlux<Scheme, Level, Real>{level, flow.velocity, q, floor});
    }
    return use(AdvectiveFlux<Scheme, Level, Real, Home>{level, flow.velocity, q});
  }

  template <Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Real advection(const Field<Real, Home>& q) const {
    return with_advective_flux(q, [&](const auto& flux) SLABFLOW_INLINED {
      return -flux.scale * divergence(grid(), flux, home<Home>(cell));
    });
  }

  /// What the flow carries through a side.
  template <Axis A, Axis Home, class At>
  [[nodiscard]] SLABFLOW_INLINE Real carried(const Field<Real, Home>& q, At side) const {
    return with_advective_flux(q, [&](const auto& flux) SLABFLOW_INLINED {
      return flux.scale * flux.template across<A>(side);
    });
  }

  // These two take a factor, because it costs nothing once it has met their constants.
  template <class At>
  [[nodiscard]] SLABFLOW_INLINE Real viscosity(At site, Factor factor = 1) const {
    if (!features.has(feature::closure)) return factor * constants.viscosity;
    return factor * constants.viscosity + flow.eddy_viscosity.near(site, factor);
  }

  template <class At>
  [[nodiscard]] SLABFLOW_INLINE Real diffusivity(At site, Factor factor) const {
    if (!features.has(feature::closure)) return factor * constants.diffusivity;
    return factor * constants.diffusivity +
           flow.eddy_viscosity.near(site, factor * constants.inverse_prandtl);
  }

  /// Molecular and subgrid together: the stress on a velocity, K grad q for a scalar.
  template <Axis Home>
  struct Stress {
    const Terms& terms;
    const Field<Real, Home>& q;

    template <Axis A, class At>
    [[nodiscard]] SLABFLOW_INLINE Real across(At side, Factor factor = 1) const {
      const Real step = q(ahead<A>(side)) - q(behind<A>(side));
      const Factor per_length = factor * inverse_spacing<A, At>(terms.grid());
      if constexpr (Home == Axis::none) {
        return terms.diffusivity(side, per_length) * step;
      } else if constexpr (Home == A) {
        return terms.viscosity(side, 2 * per_length) * step;
      } else {
        return terms.viscosity(side, factor) *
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

  /// Advection and stress together, in the advective flux's `scale`.
  template <Axis Home, class Advective>
  struct TotalFlux {
    const Advective& advective;
    Stress<Home> stress;

    template <Axis A, class At>
    [[nodiscard]] SLABFLOW_INLINE Real across(At side) const {
      return advective.template across<A>(side) -
             stress.template across<A>(side, 1 / Advective::scale);
    }
  };

  /// Advection and diffusion. Where fluxes are handed on, their sum is half as much to hand on.
  template <Axis Home, class Sides>
  [[nodiscard]] SLABFLOW_INLINE Real transport(const Field<Real, Home>& q,
                                               const Sides& sides) const {
    if constexpr (Sides::hands_on) {
      return with_advective_flux(
          q, [&]<class Advective>(const Advective& advective) SLABFLOW_INLINED {
            TotalFlux<Home, Advective> flux{advective, stress(q)};
            return -advective.scale * divergence(grid(), flux, home<Home>(cell), sides);
          });
    } else {
      // In double, what the equations' wide stencils have in common outgrows the registers.
      if constexpr (sizeof(Real) == 8 && Features::may_have(feature::upwind)) forget_loads();
      return advection(q) + diffusion(q);
    }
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

  /// The large-scale tendency, the sponge and subsidence.
  template <Axis Home>
  [[nodiscard]] SLABFLOW_INLINE Real forcing(const Field<Real, Home>& q,
                                             const FieldForcing<Scalar<Real>>& by) const {
    const auto site = home<Home>(cell);
    const Real driven = by.large_scale + level.sponge_rate * (by.mean - q(site));
    if (features.has(feature::no_subsidence)) return driven;
    const auto& from = Home == Axis::none ? level.scalar_subsidence : level.wind_subsidence;
    return driven + from.above * (q(shift<Axis::z, 2>(site)) - q(site)) -
           from.below * (q(site) - q(shift<Axis::z, -2>(site)));
  }

  [[nodiscard]] SLABFLOW_INLINE Real sponge_on_w() const {
    return -level.sponge_rate_on_face * flow.velocity.w(home<Axis::z>(cell));
  }
};

}  // namespace slabflow
