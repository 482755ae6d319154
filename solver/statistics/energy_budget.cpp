#include "solver/statistics/energy_budget.hpp"

#include <valarray>

namespace slabflow {
namespace {

using Profile = std::valarray<double>;

Profile as_profile(const Values& values) {
  return {values.data(), values.size()};
}

Values as_values(const Profile& profile) {
  return {std::begin(profile), std::end(profile)};
}

/// -flux dU/dz on the faces: what a flux takes from the mean wind. The wind is zero at a wall.
Profile drain_of_mean(const Grid& grid, const Values& wind, const Values& flux) {
  return as_profile(tabulate(grid.nz + 1, [&](int k) {
    const double above = k < grid.nz ? wind[k] : 0;
    const double below = k > 0 ? wind[k - 1] : 0;
    const double top = k < grid.nz ? grid.z_centre(k) : grid.height();
    return -flux[k] * (above - below) / (top - (k > 0 ? grid.z_centre(k - 1) : 0));
  }));
}

}  // namespace

void add_energy_budget(Report& report, const Grid& grid, const Values& face_density,
                       const EnergySamples& samples) {
  // Each face gives its two cells their shares by mass, so that column totals are kept.
  const auto centred = [&](const Profile& faces) {
    return as_profile(tabulate(grid.nz, [&](int k) {
      return (face_density[k] * faces[k] + face_density[k + 1] * faces[k + 1]) /
             (face_density[k] + face_density[k + 1]);
    }));
  };
  const auto whole = [&](const SplitProfile& term) -> Profile {
    return as_profile(term.on_levels) + centred(as_profile(term.on_faces));
  };
  const auto drain = [&](const std::string& flux) {
    return centred(drain_of_mean(grid, report["u"], report["u" + flux]) +
                   drain_of_mean(grid, report["v"], report["v" + flux]));
  };

  const Profile horizontal = as_profile(report["u_variance"]) + as_profile(report["v_variance"]);
  const Profile vertical = as_profile(report["w_variance"]);
  const Profile turbulence = (horizontal + centred(vertical)) / 2.0;
  const Profile u = as_profile(report["u"]);
  const Profile v = as_profile(report["v"]);
  const Profile dissipation = whole(samples.dissipation);
  report.series("kinetic_energy", "volume mean of the resolved kinetic energy", units::energy,
                report.volume_mean(as_values(turbulence + (u * u + v * v) / 2.0)));
  report.series("dissipation", "volume mean of the viscous and subgrid dissipation", units::power,
                report.volume_mean(as_values(dissipation)));
  report.profile("tke", "resolved turbulence kinetic energy", units::energy, as_values(turbulence));

  const auto term = [&](const std::string& name, const std::string& cause, const Profile& values) {
    report.profile("tke_" + name, "tendency of tke from " + cause, units::power, as_values(values));
  };
  const Profile shear = drain("_flux_resolved");
  const Profile loss = dissipation - drain("_flux_subgrid");
  term("shear", "shear production", shear);
  term("buoyancy", "buoyancy", centred(as_profile(samples.buoyancy)));
  term("transport", "resolved transport", whole(samples.advection) - shear);
  term("pressure", "pressure transport", whole(samples.potential) / samples.pressure_step);
  term("diffusion", "subgrid and viscous transport", whole(samples.diffusion) + loss);
  term("dissipation", "dissipation", -loss);
  term("forcing", "the sponge and subsidence", whole(samples.forcing));
}

}  // namespace slabflow
