#pragma once

#include "kernels/launch/level_reduction.hpp"
#include "kernels/physics/terms.hpp"
#include "kernels/physics/wall.hpp"
#include "kernels/stage/correction.hpp"
#include "kernels/stage/tendency.hpp"

/// What the statistics average over each level. They use the time step's own terms.
namespace slabflow {

template <class Real>
struct Sampler {
  using Level = TendencyLevel<Real>;
  using Features = Flexible<feature::upwind | feature::limiter | feature::floor | feature::closure |
                            feature::buoyancy | feature::moisture>;
  using CellTerms = Terms<Level, Features>;

  int nz = 0;
  Coefficients<Real> constants;
  Features features;
  Flow<Real> flow;
  FieldRange<Real> fields;
  const Level* levels = nullptr;
  const ViscosityLevel<Real>* air_levels = nullptr;
  std::array<Wall<Real>, 2> walls;
  const double* means = nullptr;  ///< [field][level]

  [[nodiscard]] SLABFLOW_INLINE CellTerms terms_in(const Cell& cell, const Features& set,
                                                   Real floor = 0) const {
    return {constants, flow, set, levels[cell.k], cell, floor};
  }

  [[nodiscard]] SLABFLOW_INLINE double departure(int field, const Cell& cell) const {
    return fields[field][cell.index] - means[field * nz + cell.k];
  }
};

/// For each field. Fluxes are on the cell's lower face, and the lid has a sample of its own.
template <class Real>
struct MomentSampler : Sampler<Real> {
  enum : std::uint8_t { variance, third_moment, resolved_flux, subgrid_flux, lid_flux, count };

  const unsigned* schemes = nullptr;  ///< by field
  const Real* floors = nullptr;

  SLABFLOW_INLINE Samples<count> operator()(const Cell& cell, int field) const {
    const double departure = this->departure(field, cell);
    Samples<count> found{departure * departure, departure * departure * departure};
    if (field == field_number::u) add_fluxes(found, cell, field, this->flow.velocity.u);
    if (field == field_number::v) add_fluxes(found, cell, field, this->flow.velocity.v);
    if (field >= field_number::heat)
      add_fluxes(found, cell, field, Field<Real>{this->fields[field]});
    return found;
  }

  template <Axis Home>
  SLABFLOW_INLINE void add_fluxes(Samples<count>& found, const Cell& cell, int field,
                                  const Field<Real, Home>& q) const {
    constexpr Axis z = Axis::z;
    const typename Sampler<Real>::Features scheme{this->features.set | schemes[field]};
    const auto terms = this->terms_in(cell, scheme, floors[field]);
    const auto face = behind<z>(home<Home>(cell));
    const auto through = [&](const Wall<Real>& wall) {
      if constexpr (Home == Axis::none) {
        return wall.scalar_flux(this->constants, this->flow, field, q, cell);
      } else {
        return wall.momentum_flux(this->constants, q, cell);
      }
    };
    found[resolved_flux] = terms.template carried<z>(q, face);
    found[subgrid_flux] =
        cell.k == 0 ? through(this->walls[0]) : -terms.stress(q).template across<z>(face);
    if (cell.k == this->nz - 1) found[lid_flux] = through(this->walls[1]);
  }
};

/// The work that each term does on the departures from the mean wind: on u and v at the centres'
/// height, and on w at the lower face. Dissipation is that of the whole flow.
template <class Real>
struct EnergySampler : Sampler<Real> {
  enum : std::uint8_t {
    advection,
    advection_on_face,
    diffusion,
    diffusion_on_face,
    pressure,
    pressure_on_face,
    dissipation,
    dissipation_on_face,
    forcing,
    forcing_on_face,
    buoyancy_on_face,
    count
  };

  Field<Real> potential;

  SLABFLOW_INLINE Samples<count> operator()(const Cell& cell, int /*part*/) const {
    using enum Axis;
    const auto terms = this->terms_in(cell, this->features);
    const auto& [u, v, w] = this->flow.velocity;
    Samples<count> found{};
    add_work(found, terms, u);
    add_work(found, terms, v);
    add_work(found, terms, w);
    found[buoyancy_on_face] = this->departure(field_number::w, cell) * terms.buoyancy();
    found[forcing] =
        this->departure(field_number::u, cell) * terms.forcing(u, terms.level.u_forcing) +
        this->departure(field_number::v, cell) * terms.forcing(v, terms.level.v_forcing);
    found[forcing_on_face] = this->departure(field_number::w, cell) * terms.sponge_on_w();

    const Centre centre{cell};
    found[dissipation] +=
        (loss<x, x>(terms, centre) + loss<y, y>(terms, centre) + loss<z, z>(terms, centre)) / 2 +
        loss<x, y>(terms, behind<x>(behind<y>(centre)));
    found[dissipation_on_face] = loss<x, z>(terms, behind<x>(behind<z>(centre))) +
                                 loss<y, z>(terms, behind<y>(behind<z>(centre)));
    return found;
  }

  template <Axis A, Axis B, class CellTerms, class At>
  SLABFLOW_INLINE static Real loss(const CellTerms& terms, At site) {
    return terms.viscosity(site) *
           square(deformation<A, B>(terms.grid(), terms.flow.velocity, site));
  }

  template <class CellTerms, Axis Home>
  SLABFLOW_INLINE void add_work(Samples<count>& found, const CellTerms& terms,
                                const Field<Real, Home>& wind) const {
    const Cell& cell = terms.cell;
    constexpr int on_face = Home == Axis::z ? 1 : 0;
    const double departure = this->departure(static_cast<int>(Home), cell);
    found[advection + on_face] += departure * terms.advection(wind);
    found[diffusion + on_face] += departure * terms.diffusion(wind);
    found[pressure + on_face] -=
        departure * derivative<Home>(terms.grid(), potential, home<Home>(cell));
    if constexpr (Home != Axis::z) {
      for (const Wall<Real>& wall : this->walls) {
        if (cell.k != wall.level) continue;
        const Real drag =
            wall.tendency_per_flux(terms.level) * wall.momentum_flux(this->constants, wind, cell);
        found[diffusion] += departure * drag;
        found[dissipation] -= wall.relative_wind(wind, cell) * drag;
      }
    }
  }
};

template <class Real>
struct DivergenceSampler : Sampler<Real> {
  SLABFLOW_INLINE Samples<1> operator()(const Cell& cell, int /*part*/) const {
    const MassFlux<Real> flux{this->flow.velocity};
    return {magnitude(divergence(this->terms_in(cell, this->features).grid(), flux, Centre{cell}))};
  }
};

template <class Real>
struct MoistSampler : Sampler<Real> {
  struct Parcel {
    Real cloud_water;
    Real virtual_theta;
  };

  [[nodiscard]] SLABFLOW_INLINE Parcel parcel_in(const Cell& cell) const {
    const Air<Real>& air = this->air_levels[cell.k].centre_air;
    const Real theta = this->flow.heat(Centre{cell});
    const Real water = this->flow.water(Centre{cell});
    const Real cloud_water = condense(air, theta, water).water;
    return {cloud_water, virtual_theta(air, theta, water, cloud_water)};
  }
};

/// Also marks each column that holds cloud.
template <class Real>
struct CloudSampler : MoistSampler<Real> {
  enum : std::uint8_t { cloud_water, cloudy, virtual_theta, count };

  int nx = 0;
  double* covered = nullptr;

  SLABFLOW_INLINE Samples<count> operator()(const Cell& cell, int /*part*/) const {
    const auto parcel = this->parcel_in(cell);
    const bool in_cloud = parcel.cloud_water > 0;
    if (in_cloud) Kokkos::atomic_exchange(covered + (cell.j * nx + cell.i), 1.0);
    return {parcel.cloud_water, in_cloud ? 1.0 : 0.0, parcel.virtual_theta};
  }
};

/// For each field, and cloud water as one part more: its value where there is cloud, and where
/// that cloud is lighter than the level's mean.
template <class Real>
struct ConditionalSampler : MoistSampler<Real> {
  enum : std::uint8_t { in_cloud, in_core, core, count };

  int field_count = 0;
  const double* mean_virtual_theta = nullptr;

  SLABFLOW_INLINE Samples<count> operator()(const Cell& cell, int part) const {
    const auto parcel = this->parcel_in(cell);
    if (parcel.cloud_water <= 0) return {};
    const Centre centre{cell};
    Real value = part < field_count ? this->fields[part][cell.index] : parcel.cloud_water;
    if (part == field_number::u) value = this->flow.velocity.u.near(centre);
    if (part == field_number::v) value = this->flow.velocity.v.near(centre);
    if (part == field_number::w) value = this->flow.velocity.w.near(centre);
    const double is_core = parcel.virtual_theta > mean_virtual_theta[cell.k] ? 1 : 0;
    return {value, is_core * value, is_core};
  }
};

}  // namespace slabflow
