#include <cmath>

#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

/// The largest divergence of the mass flux, from the fields, as a share of its largest term.
double relative_divergence(Trial& trial) {
  const Grid& grid = trial.grid();
  const Results statistics = trial.statistics();
  const Values& density = statistics.at("density");
  const Values& face_density = statistics.at("density_face");
  const Values u = trial.field("u");
  const Values v = trial.field("v");
  Values w = trial.field("w");
  const int plane = grid.nx * grid.ny;
  w.resize(w.size() + plane);
  Values divergence;
  for (int n = 0; n < grid.cells(); ++n) {
    const int k = n / plane;
    const int east = n - n % grid.nx + (n + 1) % grid.nx;
    const int north = k * plane + (n + grid.nx) % plane;
    divergence.push_back((u[east] - u[n]) / grid.dx() + (v[north] - v[n]) / grid.dy() +
                         (face_density[k + 1] * w[n + plane] - face_density[k] * w[n]) /
                             (density[k] * grid.dz(k)));
  }
  return largest(divergence) / (largest(u) / std::min({grid.dx(), grid.dy(), grid.dz(0)}));
}

class Divergence : public testing::TestWithParam<Sample> {};

TEST_P(Divergence, IsRoundOff) {
  const double limit = GetParam().precision == Precision::float64 ? 2e-14 : 1e-5;
  Trial trial(GetParam().settings, {GetParam().precision, {}});
  EXPECT_LT(relative_divergence(trial), limit) << "at the start";
  EXPECT_LT(relative_divergence(trial.take_steps(3)), limit);
  EXPECT_LT(trial.series("max_divergence") * trial.grid().dz(0), 10 * limit);
}

const testing::PrintToStringParamName by_name;
INSTANTIATE_TEST_SUITE_P(Main, Divergence, testing::ValuesIn(main_samples()), by_name);
INSTANTIATE_TEST_SUITE_P(Awkward, Divergence, testing::ValuesIn(awkward_samples()), by_name);
INSTANTIATE_TEST_SUITE_P(Uniform, Divergence,
                         testing::Values(Sample{
                             "single", dry() + cells(16, 16, 16) + "grid.z_faces = '1500 * s'",
                             Precision::float32}),
                         by_name);

// A CPU projects these in several groups of levels: of many levels, and of one for each thread.
INSTANTIATE_TEST_SUITE_P(Large, Divergence,
                         testing::Values(Sample{"tall", dns() + cells(64, 48, 101)},
                                         Sample{"wide", dns() + cells(272, 256, 5)}),
                         by_name);

/// Anelastic air of one temperature, which stays so, and therefore has no buoyancy.
const char* const neutral_anelastic = R"toml(
    physics.thermodynamics = "dry"
    reference.density = "anelastic"
    reference.theta = 300
    initial.theta = 300
    bottom.theta = { flux = 0 }
    top.theta = { flux = 0 })toml";

const char* const two_tracers = R"toml(
    physics.tracers = ["smoke", "even"]
    initial.smoke = "1 + z / 1500"
    initial.even = 1
    noise.amplitude.smoke = 0.5)toml";

class Conservation : public testing::TestWithParam<Sample> {};

TEST_P(Conservation, OfMomentumAndScalars) {
  Trial trial(winds() + two_tracers + GetParam().settings);
  std::map<std::string, double> before;
  for (const Case::Field& field : trial.setup().fields) {
    before[field.name] = trial.column_total(field.name);
  }
  before.erase("w");
  trial.take_steps(10);
  for (const auto& [name, total] : before) {
    EXPECT_NEAR(trial.column_total(name) / total, 1, 1e-13) << name;
  }
  EXPECT_LT(trial.error("even", [](const Point&) { return 1; }), 1e-13);
}

const Settings stirred = Settings(neutral_anelastic) + R"toml(
    physics.closure = "smagorinsky"
    physics.viscosity = 1
    noise.amplitude.theta = 1)toml";

INSTANTIATE_TEST_SUITE_P(
    Schemes, Conservation,
    testing::Values(Sample{"inviscid", ""}, Sample{"viscous", "physics.viscosity = 10"},
                    Sample{"upwind", "physics.advection = 'upwind5'"}, Sample{"anelastic", stirred},
                    Sample{"anelastic_upwind", stirred + "physics.advection = 'upwind5'"},
                    Sample{"limited", stirred + "physics.limited = ['theta', 'smoke', 'even']"}),
    by_name);

/// Twice the kinetic energy of the domain, with each component weighted by its own cell's mass.
double energy_of(Trial& trial) {
  const Grid& grid = trial.grid();
  const Results statistics = trial.statistics();
  const Values u = trial.field("u");
  const Values v = trial.field("v");
  const Values w = trial.field("w");
  double energy = 0;
  for (int n = 0; n < grid.cells(); ++n) {
    const int k = n / (grid.nx * grid.ny);
    const double between_centres = k > 0 ? grid.z_centre(k) - grid.z_centre(k - 1) : 0;
    energy += statistics.at("density")[k] * grid.dz(k) * (u[n] * u[n] + v[n] * v[n]) +
              statistics.at("density_face")[k] * between_centres * w[n] * w[n];
  }
  return energy;
}

class InviscidEnergy : public testing::TestWithParam<Sample> {};

TEST_P(InviscidEnergy, IsLostOnlyToTheTimeStep) {
  const auto loss = [](double step) {
    Trial trial(winds() + GetParam().settings + "time.max_step = 100");
    const double before = energy_of(trial);
    while (trial->time() < 16) trial->advance(step, trial->time() + step);
    return 1 - energy_of(trial) / before;
  };
  const double coarse = loss(1);
  const double fine = loss(0.5);
  EXPECT_GT(fine, 0);
  EXPECT_LT(fine, 1e-7);
  EXPECT_NEAR(std::log2(coarse / fine), 3, 0.1);
}

INSTANTIATE_TEST_SUITE_P(Stretched, InviscidEnergy,
                         testing::Values(Sample{"boussinesq", ""},
                                         Sample{"anelastic", neutral_anelastic}),
                         by_name);

}  // namespace
}  // namespace slabflow::test
