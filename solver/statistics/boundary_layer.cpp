#include "solver/statistics/boundary_layer.hpp"

#include <cmath>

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
    const Values heat_flux = report[setup.scalar(0).name + "_flux"];
    // In a cloud layer the flux of liquid-water theta says nothing about buoyancy.
    const Values& flux = setup.thermodynamic_count() > 1 ? resolved_buoyancy_flux : heat_flux;
    if (heat_flux[0] > 0) depth = grid.z_faces[std::ranges::min_element(flux) - flux.begin()];
  }
  report.series("boundary_layer_depth",
                "height of the least buoyancy flux over a heated floor, else where the stress ends",
                units::length, depth);

  const Values density = report["density"];
  const Values u = report["u"];
  const Values momentum = tabulate(grid.nz, [&](int k) { return density[k] * u[k]; });
  report.series("bulk_velocity", "mass-weighted mean of u", units::speed,
                report.volume_mean(momentum) / report.volume_mean(density));
}

}  // namespace slabflow
