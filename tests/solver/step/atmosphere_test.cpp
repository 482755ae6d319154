#include <algorithm>
#include <cmath>

#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

const Settings stratified = R"toml(
    grid.cells = [5, 4, 21]
    grid.size = [500, 400, 3000]
    grid.z_faces = "3000 * s * (0.6 + 0.4 * s)"
    time.end = 1e4
    time.max_step = 60
    physics.thermodynamics = "dry"
    initial.theta = "300 + 0.004 * z"
    bottom.theta = { flux = 0 }
    top.theta = { flux = 0 })toml";

const Settings humid = R"toml(
    physics.thermodynamics = "moist"
    initial.qt = "0.016 - 4e-6 * z"
    bottom.qt = { flux = 0 }
    top.qt = { flux = 0 })toml";

const Settings anelastic = "reference.density = 'anelastic'";

class RestingAir : public testing::TestWithParam<Sample> {};

TEST_P(RestingAir, StaysAtRest) {
  const bool single = GetParam().precision == Precision::float32;
  Trial trial(stratified + GetParam().settings + "physics.closure = 'smagorinsky'",
              {GetParam().precision, {}});
  const Values theta = trial.field("theta");
  trial.take_steps(50);
  for (const char* wind : {"u", "v", "w"}) {
    EXPECT_LT(largest(trial.field(wind)), single ? 1e-4 : 1e-13) << wind;
  }
  EXPECT_LT(largest(trial.field("theta") - theta), single ? 1e-4 : 1e-12);
}

const Settings overcast = humid + anelastic + R"toml(
    initial.qt = "0.018 - 3e-6 * z"
    physics.advection = "upwind5")toml";

INSTANTIATE_TEST_SUITE_P(
    Stratified, RestingAir,
    testing::Values(Sample{"dry", ""}, Sample{"moist", humid}, Sample{"anelastic", anelastic},
                    Sample{"anelastic_single", anelastic, Precision::float32},
                    Sample{"overcast", overcast + "physics.turbulent_prandtl = 1"}),
    testing::PrintToStringParamName());

TEST(GravityWave, HasItsFrequency) {
  const Settings box = R"toml(
      grid.size = [4000, 1, 1000]
      grid.z_faces = "1000 * s * (0.6 + 0.4 * s)"
      time.end = 1e3
      time.step = 5
      initial.w = "1e-5 * sin(pi * x / 2000) * sin(pi * z / 1000)"
      initial.u = "2e-5 * cos(pi * x / 2000) * cos(pi * z / 1000)")toml";
  const Settings by_buoyancy = R"toml(
      physics.thermodynamics = "buoyancy"
      initial.b = "1e-4 * z"
      bottom.b = { flux = 0 }
      top.b = { flux = 0 })toml";
  const Settings by_theta = R"toml(
      physics.thermodynamics = "dry"
      reference.theta = 280
      initial.theta = "280 + 1e-4 * 280 / 9.81 * z"
      bottom.theta = { flux = 0 }
      top.theta = { flux = 0 })toml";
  const double frequency = 0.01 / std::sqrt(5.0);  // N k / |k|
  for (const Settings& air : {by_buoyancy, by_theta}) {
    const auto error = [&](int nx, int nz) {
      Trial trial(box + air + cells(nx, 1, nz));
      const std::size_t middle = nx * (nz / 2) + nx / 4;
      const double start = trial.field("w")[middle];
      return std::acos(trial.run_to(350).field("w")[middle] / start) / 350 / frequency - 1;
    };
    const double fine = error(45, 33);
    EXPECT_LT(std::abs(fine), 2e-3);
    EXPECT_NEAR(std::log(error(15, 11) / fine) / std::log(3), 2, 0.2);
  }
}

TEST(ReferenceState, IsHydrostatic) {
  Trial trial(stratified + anelastic + cells(1, 1, 200) + "reference.surface_pressure = 95000");
  const Results found = trial.statistics();
  const auto theta = [](double z) { return 300 + 0.004 * z; };
  const auto exner = [&](double z) {
    return std::pow(0.95, 287.04 / 1005) - 9.81 / (1005 * 0.004) * std::log(theta(z) / 300);
  };
  const auto pressure = [&](double z) { return 1e5 * std::pow(exner(z), 1005 / 287.04); };
  const auto density = [&](double z) { return pressure(z) / (287.04 * exner(z) * theta(z)); };
  for (int k = 0; k < trial.grid().nz; ++k) {
    const double z = trial.grid().z_centre(k);
    EXPECT_NEAR(found.at("reference_pressure")[k] / pressure(z), 1, 2e-6);
    EXPECT_NEAR(found.at("density")[k] / density(z), 1, 2e-6);
    EXPECT_NEAR(found.at("density_face")[k] / density(trial.grid().z_faces[k]), 1, 1e-6);
  }
}

TEST(ReferenceState, CountsTheLightnessOfVapour) {
  Trial trial(stratified + humid + anelastic);
  const double virtual_temperature = 300 * (1 + (461.5 / 287.04 - 1) * 0.016);
  EXPECT_NEAR(trial.statistics().at("density_face")[0], 1e5 / (287.04 * virtual_temperature), 1e-5);
}

TEST(ReferenceState, CountsTheHeatAndWeightOfCloud) {
  Trial trial(stratified + humid + anelastic + cells(1, 1, 150) +
              "initial.theta = 295\ninitial.qt = 0.016");
  const Results found = trial.statistics();
  const Values& pressure = found.at("reference_pressure");
  const Values& cloud = found.at("ql");
  ASSERT_GT(cloud.back(), 5e-3);
  const auto per_metre = [&](int k) {
    const double temperature =
        295 * std::pow(pressure[k] / 1e5, 287.04 / 1005) + 2.501e6 / 1005 * cloud[k];
    return 9.81 / (temperature * (287.04 * (1 - 0.016) + 461.5 * (0.016 - cloud[k])));
  };
  double logarithm = std::log(pressure[0]);
  for (int k = 1; k < 150; ++k) {
    logarithm -= (per_metre(k - 1) + per_metre(k)) / 2 *
                 (trial.grid().z_centre(k) - trial.grid().z_centre(k - 1));
    EXPECT_NEAR(pressure[k], std::exp(logarithm), 2) << k;
  }
}

TEST(Budgets, HeatAndWaterGainWhatEntersThem) {
  Trial trial(winds() + stratified + overcast + R"toml(
      physics.closure = "smagorinsky"
      time.end = 200
      physics.limited = ["qt"]
      bottom.momentum = "rough"
      bottom.roughness = 0.1
      bottom.theta = { flux = "0.1 + 1e-5 * t^2" }
      top.theta = { flux = 0.02 }
      bottom.qt = { flux = 1e-4 }
      top.qt = { flux = "-1e-6 * t" }
      forcing.tendency.theta = -2e-5
      forcing.tendency.qt = "-1e-9 * t")toml");
  const Results start = trial.statistics();
  const double floor = start.at("density_face").front();
  const double lid = start.at("density_face").back();
  double mass = 0;
  for (int k = 0; k < trial.grid().nz; ++k) mass += start.at("density")[k] * trial.grid().dz(k);
  const double heat = trial.column_total("theta");
  const double water = trial.column_total("qt");
  constexpr double t = 200;
  trial.run_to(t);
  EXPECT_NEAR(trial.column_total("theta") - heat,
              floor * (0.1 * t + 1e-5 * t * t * t / 3) - lid * 0.02 * t - mass * 2e-5 * t, 1e-8);
  EXPECT_NEAR(trial.column_total("qt") - water,
              floor * 1e-4 * t + (lid * 1e-6 - mass * 1e-9) * t * t / 2, 1e-12);
}

TEST(Budgets, CloseWithSpongeAndSubsidence) {
  Trial trial(winds() + stratified + overcast + R"toml(
      noise.amplitude.theta = 1
      noise.amplitude.qt = 1e-3
      forcing.sponge = { start = 1000, rate = 0.02 }
      forcing.subsidence = "-1e-5 * z")toml");
  const Grid& grid = trial.grid();
  const auto gain = [&](const std::string& name, double lapse_at_lid) {
    const Results now = trial.statistics();
    const Values& mean = now.at(name);
    double total = 0;
    for (int k = 0; k < grid.nz; ++k) {
      const double z = grid.z_centre(k);
      const double lapse =
          k + 1 < grid.nz ? (mean[k + 1] - mean[k]) / (grid.z_centre(k + 1) - z) : lapse_at_lid;
      total += now.at("density")[k] * grid.dz(k) * 1e-5 * z * lapse;
    }
    return total;
  };
  for (const auto& [name, lapse] : {std::pair{"theta", 0.004}, std::pair{"qt", -3e-6}}) {
    const double before = trial.column_total(name);
    double by_simpson = gain(name, lapse);
    trial.run_to(trial->time() + 0.5);
    by_simpson += 4 * gain(name, lapse);
    trial.run_to(trial->time() + 0.5);
    by_simpson += gain(name, lapse);
    EXPECT_NEAR((trial.column_total(name) - before) / (by_simpson / 6), 1, 1e-6) << name;
  }
}

TEST(MovingFrame, LeavesAColumnAsItIsAndLengthensTheStep) {
  const Settings column = stratified + R"toml(
      physics.closure = "smagorinsky"
      initial.u = "8 + z / 1000"
      initial.v = -3
      initial.theta = "300 + 0.001 * z"
      bottom.momentum = "rough"
      bottom.roughness = 0.1
      bottom.theta = { value = 301 }
      top.momentum = "no-slip"
      physics.viscosity = 0.1
      forcing.coriolis = 1e-3
      forcing.geostrophic_u = 10
      forcing.geostrophic_v = -2
      forcing.nudging.u = { target = 9, rate = 1e-3 }
      forcing.sponge = { start = 2000, rate = 0.01 })toml";
  Trial still(column);
  Trial moving(column + "forcing.frame_velocity = [9, -3]");
  EXPECT_GT(moving->step_limit(), 3 * still->step_limit());
  for (int n = 1; n <= 20; ++n) {
    still->advance(5, 5 * n);
    moving->advance(5, 5 * n);
  }
  Results found = moving.statistics();
  Results wanted = still.statistics();
  found["velocity"] = moving.field("velocity");
  wanted["velocity"] = still.field("velocity");
  EXPECT_TRUE(agree(found, wanted, Precision::float64));
}

class TopHat : public testing::TestWithParam<Sample> {};

TEST_P(TopHat, StaysInBoundsAndIsConservedAtTheDefaultStep) {
  const double slack = GetParam().precision == Precision::float64 ? 1e-12 : 5e-6;
  Trial trial(GetParam().settings, {GetParam().precision, {}});
  for (const Case::Field& field : trial.setup().fields) {
    if (!field.limited) continue;
    trial->reset();
    const auto [low, high] = std::ranges::minmax(trial.field(field.name));
    const double total = trial.column_total(field.name);
    for (int n = 0; n < 30; ++n) {
      const auto [least, most] = std::ranges::minmax(trial.take_steps(1).field(field.name));
      ASSERT_GE(least, low - slack * high) << field.name;
      ASSERT_LE(most, high + slack * high) << field.name;
    }
    EXPECT_NEAR(trial.column_total(field.name) / total, 1, slack);
  }
}

const Settings hat = R"toml(
    time.end = 1e5
    time.max_step = 1e4
    physics.tracers = ["hat"]
    physics.limited = ["hat"]
    initial.hat = "x > 300 && x < 800 && z < 900")toml";
const Settings wet_hat = moist() + hat + R"toml(
    physics.tracers = ["smoke", "hat"]
    physics.limited = ["hat", "qt"]
    initial.qt = "0.02 * (y < 600)"
    noise.amplitude.qt = 0
    bottom.qt = { flux = 0 }
    forcing.tendency.qt = 0
    forcing.subsidence = 0
    forcing.sponge = { start = 1499, rate = 1e-3 })toml";

INSTANTIATE_TEST_SUITE_P(Limited, TopHat,
                         testing::Values(Sample{"uniform_wind",
                                                hat + cells(40, 1, 1) +
                                                    "grid.size = [1300, 1, 1500]\ninitial.u = -7"},
                                         Sample{"eddies", winds() + hat},
                                         Sample{"eddies_single", winds() + hat, Precision::float32},
                                         Sample{"water", wet_hat}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace slabflow::test
