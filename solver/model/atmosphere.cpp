#include "solver/model/atmosphere.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/physics/thermodynamics.hpp"
#include "mesh/errors.hpp"
#include "solver/model/requirements.hpp"

namespace slabflow {
namespace {

/// A field's initial mean. It goes on in a straight line from the outermost centres to the walls.
double initial_mean(const Grid& grid, const std::vector<double>& means, int field, double z) {
  const auto on_level = [&](int k) { return means[field * grid.nz + k]; };
  if (grid.nz == 1) return on_level(0);
  const auto level =
      static_cast<int>(std::ranges::upper_bound(grid.z_faces, z) - grid.z_faces.begin() - 1);
  const int inside = std::min(level, grid.nz - 1);
  const int k = std::clamp(z < grid.z_centre(inside) ? inside - 1 : inside, 0, grid.nz - 2);
  const double share = (z - grid.z_centre(k)) / (grid.z_centre(k + 1) - grid.z_centre(k));
  return std::lerp(on_level(k), on_level(k + 1), share);
}

/// The virtual potential temperature of the initial mean profiles, with their cloud.
double initial_theta(const Case& setup, double offset, const std::vector<double>& means, double z,
                     double exner) {
  using namespace constants;
  const double theta = offset + initial_mean(setup.grid, means, field_number::heat, z);
  if (setup.physics.thermodynamics != Thermodynamics::moist || exner <= 0) return theta;
  const double water = initial_mean(setup.grid, means, field_number::water, z);
  const double pressure = standard_pressure * std::pow(exner, heat_capacity / dry_gas);
  const Air<double> air{0, 0, exner, pressure, condensation_heating / exner, 0, 0};
  return virtual_theta(air, theta, water, condense(air, theta, water).water);
}

std::vector<double> inverse_theta_table(const Case& setup, double offset,
                                        const std::vector<double>& means, double exner) {
  constexpr int intervals = Column<double>::reference_intervals;
  const double spacing = setup.grid.height() / intervals;
  std::vector<double> table;
  for (int node = 0; node <= intervals; ++node) {
    const double z = spacing * node;
    const double theta = setup.reference.theta ? (*setup.reference.theta)({0, 0, z, 0})
                                               : initial_theta(setup, offset, means, z, exner);
    if (!(theta > 0)) {
      throw InputError(fmt::format(
          "the reference potential temperature is {} K at z = {} m; it must be positive", theta,
          z));
    }
    table.push_back(1 / theta);
    // The cloud depends on the pressure, so that is integrated on the way up.
    exner -= constants::gravity / constants::heat_capacity * spacing / theta;
  }
  return table;
}

template <class Real>
void choose_filter(const Grid& grid, Column<Real>& column) {
  using Filter = typename Column<Real>::Filter;
  const bool planar = int{grid.nx > 1} + int{grid.ny > 1} + int{grid.nz > 1} == 2;
  column.filter = !planar ? Filter::box : grid.nz > 1 ? Filter::upright : Filter::flat;
  column.filter_base = static_cast<Real>((planar && grid.nx == 1 ? 1 : grid.dx()) *
                                         (planar && grid.ny == 1 ? 1 : grid.dy()));
}

}  // namespace

template <class Real>
Atmosphere<Real>::Atmosphere(const Case& setup, const std::vector<double>& offsets,
                             const std::vector<double>& initial_means)
    : z_faces_(to_device("face heights", setup.grid.z_faces)),
      initial_means_(to_device("initial means",
                               std::vector<Real>(initial_means.begin(), initial_means.end()))) {
  const Grid& grid = setup.grid;
  Column<Real>& column = column_;
  column.nz = grid.nz;
  column.z_faces = z_faces_.data();
  column.horizontal_diffusion = static_cast<Real>((grid.nx > 1 ? 2 / square(grid.dx()) : 0) +
                                                  (grid.ny > 1 ? 2 / square(grid.dy()) : 0));
  column.vertical_diffusion = grid.nz > 1 || has_holding_wall(setup) ? 1 : 0;
  column.subsidence_moves_wind = setup.forcing.subsidence_moves_wind;
  column.fields = static_cast<int>(setup.fields.size());
  column.initial_means = initial_means_.data();

  if (setup.physics.thermodynamics >= Thermodynamics::dry) {
    const double offset = offsets[field_number::heat];
    column.theta_offset = static_cast<Real>(offset);
    column.moist = setup.physics.thermodynamics == Thermodynamics::moist;
    column.anelastic = setup.reference.anelastic;
    column.surface_exner = std::pow(setup.reference.surface_pressure / constants::standard_pressure,
                                    constants::dry_gas / constants::heat_capacity);
    inverse_theta_ = to_device(
        "1 / theta", inverse_theta_table(setup, offset, initial_means, column.surface_exner));
    column.inverse_theta = inverse_theta_.data();
    if (column.moist || column.anelastic)
      column.quadrature_points = setup.reference.quadrature_points;
  }

  if (setup.physics.closure == Closure::smagorinsky) {
    column.smagorinsky_constant = static_cast<Real>(setup.physics.smagorinsky_constant);
    choose_filter(grid, column);
  }
  for (const int side : {0, 1}) {
    const Case::Wall& wall = side == 0 ? setup.bottom : setup.top;
    column.wall_damps[side] = wall.momentum != Case::Wall::Momentum::free_slip;
    column.roughness[side] = static_cast<Real>(wall.roughness);
  }
  const auto sponge = setup.forcing.sponge.value_or(Case::Sponge{grid.height(), 0});
  column.sponge_start = sponge.start;
  column.sponge_rate = static_cast<Real>(sponge.rate);
}

template class Atmosphere<float>;
template class Atmosphere<double>;

}  // namespace slabflow
