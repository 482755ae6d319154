#include "solver/statistics/boundary_layer.hpp"

#include <cmath>

#include "kernels/physics/constants.hpp"

namespace slabflow {
namespace {

/// Where the stress has fallen to 5% of the surface's, over 0.95 (Kosovic and Curry 2000).
double depth_by_stress(const Grid& grid, const Values& stress) {
  constexpr double share = 0.05;
  const double limit = share * stress[0];
  if (limit == 0) return 0;
  for (int k = 0; k < grid.nz; ++k) {
    if (stress[k + 1] > limit) continue;
    const double z =
        grid.z_faces[k] + grid.dz(k) * (stress[k] - limit) / (stress[k] - stress[k + 1]);
    return std::min(z / (1 - share), grid.height());
  }
  return grid.height();
}

/// Resolved and subgrid. In a cloud layer the flux of liquid-water theta says nothing of buoyancy.
Values buoyancy_flux(const Report& report, const Case& setup, const Values& resolved) {
  if (setup.thermodynamic_count() == 1) return report[setup.scalar(0).name + "_flux"];
  const double theta = report["theta"][0];
  const Values heat = report["theta_flux_subgrid"];
  const Values water = report["qt_flux_subgrid"];
  return tabulate(setup.grid.nz + 1, [&](int k) {
    return resolved[k] +
           constants::gravity * (heat[k] / theta + constants::vapour_lightness * water[k]);
  });
}

/// The face where the flux that falls from the floor first turns back. Cumulus and gravity waves
/// have minima of their own above it.
std::size_t first_minimum(const Values& flux) {
  std::size_t least = 0;
  for (std::size_t k = 1; k < flux.size(); ++k) {
    if (flux[k] < flux[least]) least = k;
    if (flux[least] < flux[0] / 2 && flux[k] > flux[least] + flux[0] / 10) break;
  }
  return least;
}

}  // namespace

void add_boundary_layer(Report& report, const Case& setup, const Values& resolved_buoyancy_flux) {
  const Grid& grid = setup.grid;
  const Values along_x = report["u_flux"];
  const Values along_y = report["v_flux"];
  const Values stress =
      tabulate(grid.nz + 1, [&](int k) { return std::hypot(along_x[k], along_y[k]); });
  report.series("friction_velocity", "square root of the mean stress on the floor", units::speed,
                std::sqrt(stress[0]));

  double depth = depth_by_stress(grid, stress);
  if (setup.thermodynamic_count() > 0) {
    const Values flux = buoyancy_flux(report, setup, resolved_buoyancy_flux);
    // A closed deck of cloud is part of the mixed layer.
    const bool overcast =
        setup.thermodynamic_count() > 1 && std::ranges::max(report["cloud_fraction"]) > 0.5;
    if (flux[0] > 0) {
      depth = grid.z_faces[overcast ? std::ranges::min_element(flux) - flux.begin()
                                    : first_minimum(flux)];
    }
  }
  report.series("boundary_layer_depth",
                "top of the mixed layer over a heated floor, else where the stress ends",
                units::length, depth);

  const Values density = report["density"];
  const Values u = report["u"];
  const Values momentum = tabulate(grid.nz, [&](int k) { return density[k] * u[k]; });
  report.series("bulk_velocity", "mass-weighted mean of u", units::speed,
                report.volume_mean(momentum) / report.volume_mean(density));
}

}  // namespace slabflow
