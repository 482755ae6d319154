// Water, and any tracer with no reason to be negative, never is.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

const Settings puffs = R"toml(
    time.end = 1e5
    physics.thermodynamics = "moist"
    physics.tracers = ["soot"]
    initial.theta = "310 + 0.003 * z"
    initial.qt = "0.004 * (x < 400 && z < 700)"
    initial.soot = "y > 900 && z > 300 && z < 800"
    bottom.theta = { flux = 0 }
    bottom.qt = { flux = 0 }
    top.theta = { flux = 0 }
    top.qt = { flux = 0 })toml";

const Settings ring = puffs + R"toml(
    grid.cells = [60, 1, 1]
    grid.size = [3000, 50, 50]
    initial.u = 6
    initial.soot = "x > 500 && x < 900")toml";

double least(Trial& trial, const char* name) {
  return std::ranges::min(trial.field(name));
}

TEST(Floors, HoldAndConserveInAnyEddies) {
  EXPECT_TRUE(rc::check([] {
    using rc::gen::element;
    const bool single = *rc::gen::arbitrary<bool>();
    Trial trial(
        winds() + puffs + "time.max_step = 1e4" +
            cells(*element(1, 5, 8), *element(4, 7), *element(3, 8)) +
            fmt::format("noise.seed = {}", *rc::gen::inRange(0, 1000)) +
            *element("", "physics.advection = 'upwind5'") +
            *element("", "physics.limited = ['theta']", "physics.limited = ['soot', 'qt']") +
            *element("", "physics.closure = 'smagorinsky'") +
            *element("", "reference.density = 'anelastic'") +
            *element("", "noise.amplitude.qt = 1e-3\nnoise.amplitude.soot = 0.5") +
            *element("", "forcing.sponge = { start = 500, rate = 0.01 }"),
        single ? in_single : RunOptions{});
    const double water = trial.column_total("qt");
    const double soot = trial.column_total("soot");
    for (int n = 0; n < 6; ++n) {
      RC_ASSERT(least(trial, "qt") >= 0);
      RC_ASSERT(least(trial, "soot") >= 0);
      trial.take_steps(1);
    }
    const double slack = single ? 3e-6 : 1e-13;
    RC_ASSERT(std::abs(trial.column_total("qt") - water) <= slack * water);
    RC_ASSERT(std::abs(trial.column_total("soot") - soot) <= slack * soot);
  }));
}

TEST(Floors, AreTheBackgroundWhereThereIsOneAtTheFullStep) {
  for (const char* scheme : {"", "physics.advection = 'upwind5'"}) {
    Trial trial(ring + scheme +
                "initial.qt = 'x < 800 ? 0.009 : 0.002'\ninitial.soot = '400 + (x < 300)'");
    EXPECT_NEAR(trial->step_limit(), 1.2 * 50 / 6, 1e-5);
    trial.run_to(500);
    EXPECT_EQ(least(trial, "qt"), 0.002);
    EXPECT_EQ(least(trial, "soot"), 400);
  }
}

TEST(Floors, BorrowOnlyNearby) {
  // The far puff is smooth, and must not pay for the undershoots of the sharp one.
  const Settings fifth_order =
      ring + cells(240, 1, 1) + "physics.advection = 'upwind5'\ninitial.soot = 0";
  const std::string far = "1e-3 * exp(-((x - 2000) / 100)^2)";
  const auto far_water = [&](const std::string& water) {
    const Values found =
        Trial(fifth_order + ("initial.qt = '" + water + "'")).run_to(40).field("qt");
    return Values(found.begin() + 140, found.end() - 20);
  };
  EXPECT_LT(largest(far_water(far + " + 0.004 * (x > 300 && x < 600)") - far_water(far)), 1e-7);
}

TEST(Floors, LetADrainTakeOnlyTheWaterThatIsThere) {
  Trial trial(ring + "initial.u = 0\ntime.max_step = 50\nforcing.tendency.qt = -1e-6");
  const Exact water = [](const Point& p) { return p.x < 400 ? 0.004 - 1e-6 * p.t : 0; };
  EXPECT_LT(trial.run_to(1000).error("qt", water), 1e-15);
  EXPECT_EQ(largest(trial.run_to(5000).field("qt")), 0);
}

TEST(Floors, HoldUnderNudgingOfTheMean) {
  Trial trial(ring + "forcing.nudging.soot = { target = 0, rate = 1e-3 }");
  const double before = trial.column_total("soot");
  EXPECT_NEAR(trial.run_to(1000).column_total("soot") / before, std::exp(-1), 1e-6);
  EXPECT_GE(least(trial, "soot"), 0);
}

TEST(Floors, LeaveATracerWithAReasonToBeNegative) {
  for (const char* reason :
       {"initial.soot = 'sin(2 * pi * x / 3000)'", "forcing.tendency.soot = '-1e-3 * (t < 100)'",
        "top.soot = { flux = 0.01 }", "initial.soot = 0\nnoise.amplitude.soot = 1",
        "physics.diffusivity = 1\nbottom.soot = { value = -1 }",
        "forcing.nudging.soot = { target = -1, rate = 1e-3 }"}) {
    Trial trial(ring + reason);
    EXPECT_LT(least(trial.run_to(300), "soot"), -0.02) << reason;
  }
}

TEST(Floors, AreKeptAcrossAResumeBitForBit) {
  const Settings flow = winds() + puffs + "time.max_step = 1e4" + cells(6, 5, 8) +
                        "forcing.sponge = { start = 700, rate = 0.01 }";
  Trial whole(flow);
  Trial resumed(flow);
  whole.take_steps(4);
  for (const std::string& name : whole->state_names())
    resumed->set_state(whole->state(name), whole->state_offset(name));
  resumed->resume(whole->time(), whole->step_limit());
  for (const char* name : {"u", "qt", "soot"}) {
    EXPECT_EQ(resumed.take_steps(2).field(name), whole.take_steps(2).field(name)) << name;
  }
}

TEST(Limiter, KeepsItsBoundsAtTheFullStepAndAtAFixedOne) {
  const Settings limited = ring + "physics.limited = ['soot']";
  EXPECT_EQ(Trial(limited)->step_limit(), Trial(ring)->step_limit());
  // The tracer is signed, so that only the limiter bounds it.
  for (const Settings& step : {Settings{}, fixed_step(8), fixed_step(14)}) {
    Trial trial(limited + step + "initial.soot = 'x > 500 && x < 1500 ? 1 : -1'");
    EXPECT_LE(largest(trial.take_steps(40).field("soot")), 1 + 1e-14);
    EXPECT_GT(std::ranges::max(trial.field("soot")), 0.8);
  }
}

}  // namespace
}  // namespace slabflow::test
