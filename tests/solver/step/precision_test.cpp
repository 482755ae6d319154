#include <cmath>

#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

TEST(SinglePrecision, KeepsHeatAndWaterOver100000Steps) {
  // As much leaves through the lid as enters through the floor, and keeps a roll turning.
  Trial trial(R"toml(
      grid.cells = [4, 1, 4]
      grid.size = [800, 1, 400]
      time.end = 1e6
      time.step = 5
      physics.viscosity = 10
      physics.thermodynamics = "moist"
      initial.theta = 300.4
      initial.qt = 0.01
      noise.amplitude.theta = 0.1
      bottom.theta = { flux = 0.02 }
      top.theta = { flux = 0.02 }
      bottom.qt = { flux = 2e-5 }
      top.qt = { flux = 2e-5 })toml",
              in_single);
  const double heat = trial.column_total("theta");
  const double water = trial.column_total("qt");
  trial.take_steps(100'000);
  EXPECT_EQ(trial->time(), 5e5);
  EXPECT_GT(trial.series("kinetic_energy"), 1e-3);
  EXPECT_NEAR((trial.column_total("theta") - heat) / 400, 0, 1e-3);
  EXPECT_NEAR(trial.column_total("qt") / water, 1, 1e-4);
}

TEST(SinglePrecision, KeepsChangesOfLessThanALastPlace) {
  // Each changes by a few hundredths of its last place in a step.
  Trial trial(R"toml(
      grid.cells = [1, 1, 2]
      grid.size = [100, 100, 2000]
      time.end = 1e3
      time.step = 0.02
      physics.thermodynamics = "dry"
      physics.tracers = ["gas", "dust"]
      physics.limited = ["dust"]
      initial.u = 20
      initial.theta = "280 + 0.04 * z"
      initial.gas = 400
      initial.dust = 30
      bottom.theta = { flux = 0 }
      top.theta = { flux = 0 }
      bottom.gas = { flux = 0.1 }
      forcing.pressure_gradient = 4e-6
      forcing.tendency.theta = -1e-5
      forcing.tendency.dust = 1e-5)toml",
              in_single);
  trial.take_steps(20'000);
  EXPECT_NEAR(trial.field("u")[0] - 20, 1.6e-3, 2e-5);
  EXPECT_NEAR(trial.field("theta")[1] - 340, -4e-3, 4e-5);
  EXPECT_NEAR(trial.field("gas")[0] - 400, 0.04, 4e-4);
  EXPECT_NEAR(trial.field("dust")[0] - 30, 4e-3, 4e-5);
}

TEST(SinglePrecision, ResolvesFaintNoiseOn300Kelvin) {
  const Settings faint = R"toml(
      grid.cells = [64, 64, 2]
      grid.size = [100, 100, 10]
      physics.thermodynamics = "dry"
      initial.theta = 300
      noise.amplitude.theta = 0.01
      bottom.theta = { flux = 0 }
      top.theta = { flux = 0 })toml";
  const Values variance = Trial(faint, in_single).statistics().at("theta_variance");
  EXPECT_LT(largest(variance - Values(2, 1e-4 / 3)), 0.05 * 1e-4 / 3);
  EXPECT_LT(largest(variance - Trial(faint).statistics().at("theta_variance")), 1e-11);
}

TEST(SinglePrecision, FollowsDoublePrecision) {
  for (const Settings& flow : {dns(), dry(), moist(), mixed()}) {
    EXPECT_TRUE(agree(everything_of(Trial(flow, in_single).take_steps(3)),
                      everything_of(Trial(flow).take_steps(3)), Precision::float32));
  }
}

TEST(SinglePrecision, IsHeldToItsCloudsToo) {
  const Results wanted = everything_of(Trial(moist()).take_steps(1));
  ASSERT_GT(wanted.at("core_fraction")[10], 0);
  for (const char* name : {"cloud_fraction", "ql_cloud", "qt_core"}) {
    for (const double factor : {1.5, double{NAN}}) {
      Results spoilt = wanted;
      for (double& value : spoilt.at(name)) value *= factor;
      EXPECT_FALSE(agree(spoilt, wanted, Precision::float32)) << name << factor;
    }
  }
}

TEST(SinglePrecision, HasNoSpikeInPressureAfterATinyStep) {
  Trial trial(dns() + "time.max_step = 1e-3", in_single);
  const Values before = trial.field("pressure");
  trial->advance(1e-7, 1e-7);
  EXPECT_LT(largest(trial.field("pressure") - before), 1e-3 * largest(before));
}

}  // namespace
}  // namespace slabflow::test
