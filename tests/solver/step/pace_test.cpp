// The default step follows whatever changes: forcing, wall values, waves and rotation.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>
#include <numbers>

#include "mesh/errors.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Settings calm = R"toml(
    grid.cells = [1, 1, 5]
    grid.size = [50, 50, 250]
    time.end = 1e5
    physics.tracers = ["dye"]
    initial.dye = 0)toml";

const Settings air = R"toml(
    physics.thermodynamics = "dry"
    initial.theta = 290
    bottom.theta = { flux = 0 }
    top.theta = { flux = 0 })toml";

int steps_to(Trial& trial, double end) {
  int steps = 1;
  for (; end - trial->time() > trial->step_limit(); ++steps) trial.take_steps(1);
  trial.run_to(end);
  return steps;
}

TEST(Pace, DeliversAllOfAFluxInCalmAir) {
  struct Source {
    const char* flux;
    double total;
    int most_steps;
  };
  for (const char* scheme : {"", "physics.limited = ['dye']"}) {
    for (const auto& [flux, total, most_steps] : {
             Source{"'t >= 7000 && t < 7012 ? 2 : 0'", 24, 4},
             Source{"'t > 4096 && t <= 4096.001'", 0.001, 4},
             Source{"'max(0, -sin(2 * pi * t / 1e5))'", 1e5 / pi, 20},
             Source{"'exp(-((t - 61234) / 3)^2)'", 3 * std::sqrt(pi), 400},
             Source{"'(1 + tanh((t - 5e4) / 20)) / 2'", 5e4, 200},
             Source{"'sin(2 * pi * t / 1e4)^2'", 5e4, 400},
             Source{"'(t / 1e5)^3'", 2.5e4, 200},
             Source{"'sqrt(1 - t / 1e5)'", 2e5 / 3, 200},
             Source{"'t / 1e3 - floor(t / 1e3) < 0.01'", 1e3, 220},
             Source{"'1e-5 * t * (1 + (t > 300 && t < 301 ? 1e5 : 0))'", 5e4 + 300.5, 5},
             Source{"'(t + 1) - t'", 1e5, 2},
             Source{"{ t = [0, 800, 810, 830], value = [0, 0, 3, 0] }", 45, 12},
         }) {
      Trial trial(calm + scheme + fmt::format("bottom.dye = {{ flux = {} }}", flux));
      constexpr int doublings = 17;  // from the first second to the end
      EXPECT_LE(steps_to(trial, 1e5), doublings + most_steps) << flux;
      EXPECT_NEAR(trial.column_total("dye") / total, 1, 3e-4) << flux;
    }
  }
}

TEST(Pace, FindsABurstAtAnyTimeAndHeightWhateverTheStep) {
  EXPECT_TRUE(rc::check([] {
    const auto pick = [](int low, int high) {
      return *rc::gen::resize(100, rc::gen::inRange(low, high));
    };
    const double start = pick(0, 9000) * *rc::gen::element(1.0, 0.1, 1 / 3.0);
    const double length = std::pow(10, pick(-2, 3));
    const int level = pick(0, 5);
    Trial trial(calm + *rc::gen::element("", "time.max_step = 64", "time.max_step = 700") +
                fmt::format("forcing.tendency.dye = '1e-3 * cos(t / 3e3) * sin(t / 3e3) + (t {} {} "
                            "&& t < {}) * (floor(z / 50) == {})'",
                            *rc::gen::element(">", ">="), start, start + length, level));
    const double smooth = 1.5 * std::pow(std::sin(1e4 / 3e3), 2);
    const Values dye = trial.run_to(1e4).field("dye");
    RC_ASSERT(std::abs(dye[(level + 1) % 5] - smooth) < 1e-3);
    RC_ASSERT(std::abs(dye[level] - dye[(level + 1) % 5] - length) < 1e-6);
  }));
}

TEST(Pace, TakesNoMoreStepsForSlowForcing) {
  const Settings windy = calm + cells(4, 1, 5) + "initial.u = 1";
  Trial steady(windy);
  Trial daily(windy + "forcing.tendency.dye = '1e-3 * exp(-z / 100) * sin(2 * pi * t / 86400)'");
  EXPECT_EQ(steps_to(daily.run_to(100), 3e4), steps_to(steady.run_to(100), 3e4));
}

TEST(Pace, FollowsANudgingTargetWhosePeriodIsTheRelaxationTime) {
  Trial trial(calm + "forcing.nudging.dye = { target = 'cos(2 * pi * t / 500)', rate = 0.002 }");
  const double a = 2 * pi;
  const Exact dye = [&](const Point& p) {
    const double s = p.t / 500;
    return (std::cos(a * s) + a * std::sin(a * s) - std::exp(-s)) / (1 + a * a);
  };
  EXPECT_LT(trial.run_to(2600).error("dye", dye), 3e-4);
}

TEST(Pace, FollowsNudgingThatSetsIn) {
  Trial sudden(calm + air + "forcing.nudging.theta = { target = 292, rate = '0.02 * (t > 4000)' }");
  EXPECT_LT(sudden.run_to(4100).error("theta", [](const Point&) { return 292 - 2 * std::exp(-2); }),
            5e-3);
  Trial gradual(calm + air + "forcing.nudging.theta = { target = 292, rate = '1e-6 * t' }");
  EXPECT_LT(
      gradual.run_to(2000).error("theta", [](const Point&) { return 292 - 2 * std::exp(-2); }),
      1e-2);
}

TEST(Pace, FollowsAWallValue) {
  // One cell, which the wall relaxes at 2 diffusivity / dz^2.
  Trial trial(calm + cells(1, 1, 1) +
              "physics.diffusivity = 3.125\nbottom.dye = { value = 'sin(t / 200)' }");
  const double ratio = 1 / (200 * 1e-4);
  const Exact dye = [&](const Point& p) {
    return (std::sin(p.t / 200) - ratio * (std::cos(p.t / 200) - std::exp(-1e-4 * p.t))) /
           (1 + ratio * ratio);
  };
  EXPECT_LT(trial.run_to(9000).error("dye", dye), 2e-5);
}

TEST(Pace, ForeseesTheConvectionThatAWarmingFloorStarts) {
  const Settings dawn = calm + air + R"toml(
      physics.closure = "smagorinsky"
      bottom.momentum = "rough"
      bottom.roughness = 0.1
      bottom.theta = { value = "290 + t / 3600" })toml";
  const double gain =
      Trial(dawn + "time.max_step = 2").run_to(7200).column_total("theta") - 290 * 250;
  EXPECT_NEAR(Trial(dawn).run_to(7200).column_total("theta") - 290 * 250, gain, 0.01 * gain);
}

TEST(Pace, BeginsWhereTheClockDoes) {
  Case setup = case_of(calm + "forcing.tendency.dye = 't'");
  setup.time.start = 10;
  const auto simulation = make_simulation(setup, {});
  EXPECT_EQ(simulation->time(), 10);
  simulation->advance(10, 20);
  EXPECT_NEAR(simulation->state("dye").as<double>()[0], 150, 1e-9);
}

TEST(Pace, KeepsTheEnergyOfAnyGravityWave) {
  for (const int across : {1, 4, 11}) {
    // The last is nearly as fast as N.
    Trial trial(fmt::format(R"toml(
        grid.cells = [24, 1, 12]
        grid.size = [1200, 50, 600]
        time.end = 1e5
        physics.thermodynamics = "buoyancy"
        initial.b = "4e-4 * z"
        initial.w = "1e-4 * cos({} * pi * x / 600) * sin(pi * z / 600)"
        bottom.b = {{ flux = 0 }}
        top.b = {{ flux = 0 }})toml",
                            across));
    const auto energy = [&] {
      const Results found = trial.statistics();
      double total = found.at("kinetic_energy")[0];
      for (const double variance : found.at("b_variance")) total += variance / (2 * 4e-4 * 12);
      return total;
    };
    const double before = energy();
    trial.run_to(10 * 2 * pi / (0.02 * across / std::hypot(across, 1)));
    EXPECT_THAT(energy() / before, testing::AllOf(testing::Gt(0.94), testing::Lt(1.001))) << across;
  }
}

TEST(Pace, IsNotHeldBackByAnInversionThatNoWaveFitsIn) {
  const Settings capped = air + R"toml(
      grid.cells = [4, 4, 100]
      grid.size = [200, 200, 500]
      initial.theta = "290 + 9 * (z > 300)")toml";
  const double frequency = std::sqrt(9.81 / 295 * 9 / 10);
  EXPECT_GT(Trial(capped)->step_limit() * frequency, 0.35);
}

TEST(Pace, KeepsAnInertialOscillation) {
  Trial trial(
      calm +
      "time.end = 1e6\nforcing.coriolis = -1.2e-4\nforcing.geostrophic_v = 6\ninitial.v = 9");
  trial.run_to(10 * 2 * pi / 1.2e-4);
  EXPECT_NEAR(trial.field("v")[0], 9, 0.01);
  EXPECT_NEAR(trial.field("u")[0], 0, 0.01);
}

TEST(FixedStep, IsRefusedWhereItIsUnstable) {
  const Settings box = calm + cells(5, 1, 5);
  struct Edge {
    Settings cause;
    double step;
    const char* named;
  };
  for (const auto& [cause, step, named] : {
           Edge{"initial.u = 5", 3.46, "Courant number"},
           Edge{"initial.u = 5\nphysics.advection = 'upwind5'", 2.86, "Courant number"},
           Edge{"physics.diffusivity = 1",
                2.51 / (4 / 100.0 + std::pow(std::sin(0.4 * pi) / 25, 2)), "diffusion"},
           Edge{"forcing.sponge = { start = 100, rate = 0.1 }", 25.1, "sponge"},
           Edge{"forcing.subsidence = -0.5", 125.5, "subsidence"},
           Edge{"forcing.nudging.dye = { target = 1, rate = 0.01 }", 251, "nudging"},
           Edge{"forcing.coriolis = 1e-3", 1730, "Coriolis"},
           Edge{air + "reference.theta = 327\ninitial.theta = '290 + z / 300'", 173,
                "gravity waves"},
       }) {
    EXPECT_NO_THROW(Trial(box + cause + fixed_step(0.99 * step)).take_steps(3)) << named;
    EXPECT_THAT([&] { Trial(box + cause + fixed_step(1.01 * step)); },
                ThrowsMessage<InputError>(HasSubstr(named)));
  }
}

TEST(FixedStep, MayBeAsLongAsDiffusionOnAStretchedGridAllows) {
  const Settings stretched = calm + cells(1, 1, 12) + R"toml(
      grid.z_faces = "250 * (exp(3 * s) - 1) / (exp(3) - 1)"
      physics.diffusivity = 1
      noise.amplitude.dye = 1)toml";
  double step = 100;
  for (;; step *= 0.99) {
    try {
      Trial trial(stretched + fixed_step(step));
      EXPECT_LT(largest(trial.take_steps(500).field("dye")), 1);
      break;
    } catch (const InputError&) {
      continue;
    }
  }
  Trial forced(stretched);
  for (int n = 0; n < 500; ++n) forced->advance(1.02 * step, forced->time() + 1.02 * step);
  EXPECT_GT(largest(forced.field("dye")), 1e3);
}

TEST(FixedStep, EndsTheRunWhenItBecomesUnstable) {
  const Settings pushed =
      calm + cells(5, 1, 5) + "forcing.pressure_gradient = 0.11" + fixed_step(1);
  EXPECT_THAT([&] { Trial(pushed).take_steps(500); },
              ThrowsMessage<BlowUp>(testing::AllOf(
                  HasSubstr("t = 158"), HasSubstr("Courant number"), HasSubstr("in cell ("))));
  Trial nudged(calm + "forcing.nudging.dye = { target = 1, rate = 't >= 50' }" + fixed_step(5));
  EXPECT_THAT([&] { nudged.take_steps(11); },
              ThrowsMessage<BlowUp>(HasSubstr("t = 50: time.step = 5 gives nudging")));
}

TEST(CourantNumber, IsRefusedWhereItIsUnstable) {
  EXPECT_THAT([] { case_of(calm + "time.cfl = 1.8"); },
              ThrowsMessage<InputError>(HasSubstr("up to 1.73")));
  EXPECT_THAT([] { case_of(calm + "time.cfl = 1.5\nphysics.advection = 'upwind5'"); },
              ThrowsMessage<InputError>(HasSubstr("up to 1.43")));
  const Settings ring = calm + cells(24, 1, 1) + "initial.u = 1\ninitial.dye = '(x < 20) - 0.5'";
  for (const char* most : {"time.cfl = 1.73", "time.cfl = 1.43\nphysics.advection = 'upwind5'"}) {
    Trial trial(ring + most);
    const double variance = trial.series("dye_variance");
    EXPECT_LT(trial.take_steps(2000).series("dye_variance"), variance) << most;
  }
}

}  // namespace
}  // namespace slabflow::test
