// The sponge, subsidence and nudging.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

const Settings column = R"toml(
    grid.cells = [1, 1, 16]
    grid.size = [100, 100, 1200]
    grid.z_faces = "1200 * s * (0.6 + 0.4 * s)"
    time.end = 1e5
    physics.thermodynamics = "dry"
    initial.theta = "285 + 0.005 * z"
    bottom.theta = { flux = 0 }
    top.theta = { flux = 0 })toml";

const Settings sponge = "forcing.sponge = { start = 700, rate = 0.005 }";

TEST(Sponge, DampsDeparturesAndNudgingOnlyTheMean) {
  Trial trial(R"toml(
      grid.cells = [8, 1, 10]
      grid.size = ["2 * pi", 1, 10]
      time.step = 0.02
      physics.tracers = ["dye"]
      initial.dye = "z + sin(x)"
      initial.v = "3 + cos(x)"
      forcing.sponge = { start = 5, rate = 0.5 }
      forcing.nudging.v = { target = 5, rate = "0.2 * (z < 5)" })toml");
  const auto left = [](const Point& p) {
    return std::exp(-0.5 * std::pow(std::max(p.z - 5, 0.0) / 5, 2) * p.t);
  };
  trial.run_to(2);
  EXPECT_LT(trial.error("dye", [&](const Point& p) { return p.z + sin(p.x) * left(p); }), 1e-7);
  const Exact v = [&](const Point& p) {
    return (p.z < 5 ? 5 - 2 * std::exp(-0.2 * p.t) : 3) + cos(p.x) * left(p);
  };
  EXPECT_LT(trial.error("v", v), 1e-7);
}

TEST(Sponge, LetsTheMeanWarmAndCool) {
  for (const char* scheme : {"", "physics.limited = ['theta']"}) {
    Trial trial(column + sponge + scheme + cells(4, 1, 16) +
                "forcing.tendency.theta = '1e-4 * cos(t / 5e3)'");
    const Exact theta = [](const Point& p) {
      return 285 + 0.005 * p.z + 0.5 * std::sin(p.t / 5e3);
    };
    EXPECT_LT(trial.run_to(2e4).error("theta", theta), 1e-5) << scheme;
  }
}

TEST(Sponge, LetsTheMeanWindFollowItsForcing) {
  const Settings turning =
      column + "forcing.coriolis = 1e-4\nforcing.geostrophic_v = 't / 5e3'\ntime.max_step = 200";
  for (const char* hold : {"", "forcing.bulk_velocity = 3"}) {
    Trial with(turning + hold + sponge);
    Trial without(turning + hold);
    EXPECT_LT(largest(with.run_to(3e4).field("velocity") - without.run_to(3e4).field("velocity")),
              1e-11);
  }
}

TEST(Sponge, KeepsAWindThatTheCaseDidNotStartWith) {
  Trial trial(column + sponge);
  trial->set_state(Trial(column + "initial.u = 7")->state("u"), 0);
  trial->restart(0);
  EXPECT_LT(trial.run_to(5000).error("u", [](const Point&) { return 7; }), 1e-12);
}

TEST(Subsidence, MovesALinearProfileUpToBothWalls) {
  for (const char* lid : {"", "physics.diffusivity = 1e-9\ntop.theta = { gradient = 0.005 }",
                          "physics.limited = ['theta']"}) {
    for (const double speed : {-0.02, 0.02}) {
      Trial trial(column + lid + "initial.v = 'z / 200'" +
                  ("forcing.subsidence = " + std::to_string(speed)));
      trial.run_to(2e4);
      EXPECT_LT(
          trial.error("theta", [&](const Point& p) { return 285 + 0.005 * (p.z - speed * p.t); }),
          1e-7);
      EXPECT_LT(trial.error("v", [&](const Point& p) { return (p.z - speed * p.t) / 200; }), 1e-11);
    }
  }
}

TEST(Subsidence, FollowsItsOwnChangeAndThatOfTheLid) {
  Trial trial(column + R"toml(
      physics.tracers = ["dye"]
      initial.dye = "z"
      forcing.subsidence = "-0.02 * sin(t / 4e3)")toml");
  const Exact dye = [](const Point& p) { return p.z + 80 * (1 - std::cos(p.t / 4e3)); };
  EXPECT_LT(trial.run_to(2e4).error("dye", dye), 0.01);

  Trial top(column + cells(1, 1, 1) +
            "physics.diffusivity = 1e-12\nforcing.subsidence = -0.01\ntop.theta = { gradient = "
            "'1e-6 * t' }");
  EXPECT_NEAR(top.run_to(1e4).field("theta")[0], 288 + 0.5, 1e-9);
}

TEST(Subsidence, BringsInTheValueOfTheLid) {
  Trial trial(column +
              "physics.diffusivity = 1e-9\nforcing.subsidence = -0.1\ntop.theta = { value = 295 }");
  EXPECT_LT(trial.run_to(1e5).error("theta", [](const Point&) { return 295; }), 1e-6);
}

TEST(Subsidence, MayLeaveTheWindAlone) {
  Trial trial(
      column +
      "initial.v = 'z / 200'\nforcing.subsidence = -0.02\nforcing.subsidence_moves_wind = false");
  EXPECT_LT(trial.run_to(2e4).error("v", [](const Point& p) { return p.z / 200; }), 1e-11);
}

TEST(Subsidence, LowersABlobWhereItIs) {
  Trial trial(R"toml(
      grid.cells = [4, 1, 60]
      grid.size = [400, 100, 1200]
      time.end = 1e4
      physics.tracers = ["dye"]
      initial.dye = "x < 100 && z > 800 && z < 900"
      forcing.subsidence = -0.015)toml");
  const Values dye = trial.run_to(1e4).field("dye");
  double moment = 0;
  for (int k = 0; k < 60; ++k) {
    moment += dye[4 * k] * trial.grid().z_centre(k) / 5;
    EXPECT_EQ(largest({dye[4 * k + 1], dye[4 * k + 2], dye[4 * k + 3]}), 0);
  }
  EXPECT_NEAR(moment, 700, 1e-6);
}

}  // namespace
}  // namespace slabflow::test
