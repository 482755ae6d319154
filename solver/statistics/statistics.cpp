#include "solver/statistics/statistics.hpp"

#include <cmath>
#include <numeric>

#include "mesh/ranks.hpp"
#include "solver/statistics/boundary_layer.hpp"
#include "solver/statistics/energy_budget.hpp"
#include "solver/statistics/spectra.hpp"

namespace slabflow {
namespace {

std::vector<unsigned> schemes_of(const Case& setup) {
  std::vector<unsigned> schemes(setup.fields.size());
  for (int field = 0; field < std::ssize(schemes); ++field)
    schemes[field] = scheme_of(setup, field);
  return schemes;
}

bool is_moist(const Case& setup) {
  return setup.physics.thermodynamics == Thermodynamics::moist;
}

}  // namespace

template <class Real>
Statistics<Real>::Statistics(const Model<Real>& model)
    : model_(model),
      reduction_(model.layout),
      schemes_(to_device("advection schemes", schemes_of(model.setup))),
      means_("statistics means", model.setup.fields.size() * model.layout.nz),
      mean_virtual_theta_("mean virtual theta", model.layout.nz),
      covered_("cloudy columns", is_moist(model.setup) ? model.setup.grid.cells_per_level() : 0) {}

template <class Real>
template <class Join, int Count, class TheSampler>
LevelSamples Statistics<Real>::reduce(const TheSampler& sampler, int parts) {
  return {join_levels(reduction_.to_host<Join, Count>(sampler, parts), model_.layout.levels,
                      model_.layout.nz),
          Count, model_.layout.nz};
}

template <class Real>
Sampler<Real> Statistics<Real>::sampler() const {
  return {model_.layout.nz,
          model_.constants,
          {model_.features},
          model_.flow(),
          model_.fields(),
          model_.tendency_levels.rows(),
          model_.viscosity_levels.rows(),
          {model_.wall(0), model_.wall(1)},
          means_.data()};
}

template <class Real>
output::Record Statistics<Real>::sample(double pressure_step) {
  const Case& setup = model_.setup;
  Report report(setup.grid);
  add_reference_state(report);
  add_moments(report);

  using Energy = EnergySampler<Real>;
  const LevelSamples work = reduce<Mean, Energy::count>(Energy{sampler(), {model_.potential()}});
  const auto split = [&](int sample) {
    return SplitProfile{work(sample), work.on_faces(sample + 1)};
  };
  const Values buoyancy_flux = work.on_faces(Energy::buoyancy_on_face);
  add_energy_budget(
      report, setup.grid, model_.face_density,
      {split(Energy::advection), split(Energy::diffusion), split(Energy::pressure),
       split(Energy::forcing), split(Energy::dissipation), buoyancy_flux, pressure_step});

  const Values divergence = reduce<Largest, 1>(DivergenceSampler<Real>{sampler()}).values;
  report.series("max_divergence", "largest divergence of the mass flux, over the density",
                units::rate, *std::ranges::max_element(divergence));
  if (is_moist(setup)) add_clouds(report);
  add_boundary_layer(report, setup, buoyancy_flux);
  if (setup.output.statistics && setup.output.statistics->spectra) add_spectra(report, model_);
  return std::move(report).finish();
}

template <class Real>
void Statistics<Real>::add_reference_state(Report& report) {
  const int nz = model_.layout.nz;
  const bool anelastic = model_.setup.reference.anelastic;
  const Units density = anelastic ? Units{.kilogram = 1, .metre = -3} : units::none;
  report.profile("density", "reference density", density,
                 tabulate(nz, [&](int k) { return model_.density(k); }));
  report.profile("density_face", "reference density on the faces", density, model_.face_density);
  if (anelastic || is_moist(model_.setup)) {
    const auto levels = download(model_.viscosity_levels.rows(), nz);
    report.profile("reference_pressure", "reference pressure",
                   {.kilogram = 1, .metre = -1, .second = -2},
                   tabulate(nz, [&](int k) { return levels[k].centre_air.pressure; }));
  }
  if (model_.setup.physics.closure != Closure::none) {
    report.profile("eddy_viscosity", "mean eddy viscosity", units::speed * units::length,
                   reduce<Mean, 1>(StoredValue<Real>{{model_.eddy_viscosity()}}).values);
  }
}

template <class Real>
void Statistics<Real>::add_moments(Report& report) {
  using Moments = MomentSampler<Real>;
  const int nz = model_.layout.nz;
  const int fields = model_.field_count;
  const LevelSamples means = reduce<Mean, 1>(StoredValue<Real>{model_.fields()}, fields);
  upload(means_.data(), means.values);
  const LevelSamples found =
      reduce<Mean, Moments::count>(Moments{sampler(), schemes_.data(), model_.floors()}, fields);

  const auto levels = download(model_.tendency_levels.rows(), nz);
  const auto forcing = download(model_.forcing.data(), model_.forcing.size());
  const Values own_forcing = tabulate(fields * nz, [&](int n) {
    const int k = n % nz;
    const auto& from =
        n / nz < Case::velocities ? levels[k].wind_subsidence : levels[k].scalar_subsidence;
    const auto brought = [&](double rate, int offset) {
      return rate > 0 ? rate * (means.values[n + offset] - means.values[n]) : 0;
    };
    return forcing[n].large_scale + brought(from.below, -1) + brought(from.above, 1);
  });
  const LevelSamples driven{join_levels(own_forcing, model_.layout.levels, nz), 1, nz};

  for (int field = 0; field < fields; ++field) {
    const std::string& name = model_.setup.fields[field].name;
    const Units unit = units::of_field(model_.setup, field);
    const auto at_home = [&](const LevelSamples& samples, int sample) {
      return field == field_number::w ? samples.on_faces(sample, field) : samples(sample, field);
    };
    Values mean = at_home(means, 0);
    for (double& value : mean) value += model_.offsets[field];
    report.profile(name, "mean " + name, unit, mean);
    report.profile(name + "_variance", "resolved variance of " + name, unit * unit,
                   at_home(found, Moments::variance));
    report.profile(name + "_third_moment", "resolved third moment of " + name, unit * unit * unit,
                   at_home(found, Moments::third_moment));
    if (field == field_number::w) continue;

    const Values resolved = found.on_faces(Moments::resolved_flux, field);
    const Values subgrid =
        found.on_faces(Moments::subgrid_flux, field, found(Moments::lid_flux, field).back());
    const Units flux = unit * units::speed;
    report.profile(name + "_flux", "upward flux of " + name, flux,
                   tabulate(nz + 1, [&](int k) { return resolved[k] + subgrid[k]; }));
    report.profile(name + "_flux_resolved", "resolved upward flux of " + name, flux, resolved);
    report.profile(name + "_flux_subgrid", "subgrid and molecular upward flux of " + name, flux,
                   subgrid);
    report.profile(name + "_forcing", "tendency of " + name + " from large-scale forcing",
                   unit * units::rate, driven(0, field));
  }
}

template <class Real>
void Statistics<Real>::add_clouds(Report& report) {
  using Clouds = CloudSampler<Real>;
  using Conditional = ConditionalSampler<Real>;
  const Grid& grid = model_.setup.grid;
  Kokkos::deep_copy(device(), covered_, 0.0);
  const LevelSamples clouds =
      reduce<Mean, Clouds::count>(Clouds{{sampler()}, grid.nx, covered_.data()});
  const Values cloud_water = clouds(Clouds::cloud_water);
  const Values cloud_fraction = clouds(Clouds::cloudy);
  report.profile("ql", "mean cloud water", units::none, cloud_water);
  report.profile("cloud_fraction", "share of cells with cloud water", units::none, cloud_fraction);

  Values covered = download(covered_.data(), covered_.size());
  ranks::max(covered);
  report.series("cloud_cover", "share of columns with cloud water", units::none,
                std::reduce(covered.begin(), covered.end()) / static_cast<double>(covered.size()));

  // From the reference state, since the Boussinesq equations carry no density.
  const auto levels = download(model_.viscosity_levels.rows(), grid.nz);
  const Values water_mass = tabulate(grid.nz, [&](int k) {
    const Air<Real>& air = levels[k].centre_air;
    return cloud_water[k] * air.pressure * air.buoyancy_per_unit /
           (constants::gravity * constants::dry_gas * air.exner);
  });
  report.series("liquid_water_path", "mean liquid water path", {.kilogram = 1, .metre = -2},
                report.volume_mean(water_mass) * grid.height());

  upload(mean_virtual_theta_.data(), clouds(Clouds::virtual_theta));
  const int fields = model_.field_count;
  const LevelSamples found = reduce<Mean, Conditional::count>(
      Conditional{{sampler()}, fields, mean_virtual_theta_.data()}, fields + 1);
  const Values core_fraction = found(Conditional::core);
  report.profile("core_fraction", "share of cells with buoyant cloud", units::none, core_fraction);
  for (int part = 0; part <= fields; ++part) {
    const std::string name = part < fields ? model_.setup.fields[part].name : "ql";
    const Units unit = part < fields ? units::of_field(model_.setup, part) : units::none;
    const double offset = part < fields ? model_.offsets[part] : 0;
    const auto mean_over = [&](const Values& total, const Values& share) {
      return tabulate(grid.nz,
                      [&](int k) { return share[k] > 0 ? total[k] / share[k] + offset : NAN; });
    };
    report.profile(name + "_cloud", "mean " + name + " in cloud", unit,
                   mean_over(found(Conditional::in_cloud, part), cloud_fraction));
    report.profile(name + "_core", "mean " + name + " in buoyant cloud", unit,
                   mean_over(found(Conditional::in_core, part), core_fraction));
  }
}

template class Statistics<float>;
template class Statistics<double>;

}  // namespace slabflow
