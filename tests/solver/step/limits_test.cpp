// The step limit, and what stops or refuses a run.
#include <gmock/gmock.h>

#include <cmath>

#include "mesh/errors.hpp"
#include "mesh/machine.hpp"
#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Settings box = "grid.cells = [8, 4, 8]\ngrid.size = [8, 8, 4]";

TEST(StepLimit, FollowsTheCourantNumber) {
  const Settings wind = box + "initial.u = 3\ninitial.v = -2";
  EXPECT_DOUBLE_EQ(Trial(wind)->step_limit(), 1.2 / (3 + 1));
  EXPECT_DOUBLE_EQ(Trial(wind + "time.cfl = 0.4")->step_limit(), 0.1);
  EXPECT_DOUBLE_EQ(Trial(wind + "time.max_step = 0.2")->step_limit(), 0.2);
  EXPECT_DOUBLE_EQ(Trial(wind + cells(8, 1, 8))->step_limit(), 1.2 / 3);
  EXPECT_EQ(Trial(box)->step_limit(), INFINITY);
}

TEST(StepLimit, TakesTheLargestDiffusivityAtPrandtlNumberOneTenth) {
  Trial trial(box + R"toml(
      physics.viscosity = 0.1
      physics.diffusivity = 1
      physics.thermodynamics = "buoyancy"
      initial.b = 0
      noise.amplitude.b = 1e-3
      bottom.momentum = "no-slip"
      bottom.b = { value = 0 }
      top.b = { value = 0 })toml");
  double before = largest(trial.field("b"));
  for (int n = 0; n < 20; ++n) {
    const double now = largest(trial.take_steps(5).field("b"));
    ASSERT_LT(now, before);
    before = now;
  }
}

TEST(StepLimit, ForeseesWhatSetsStillAirMoving) {
  const Settings still = box + "time.end = 1e6\nnoise.amplitude.v = 1e-6";
  for (const char* drive : {"forcing.pressure_gradient = 0.1", "forcing.tendency.v = 0.1",
                            "forcing.coriolis = 1e-4\nforcing.geostrophic_u = 10",
                            "forcing.nudging.u = { target = 10, rate = 1e-4 }",
                            R"toml(
            physics.thermodynamics = 'buoyancy'
            initial.b = 'sin(pi * x / 4)'
            bottom.b = { flux = 0 }
            top.b = { flux = 0 })toml"}) {
    // As a fixed step, it is held against the flow that it has itself brought about.
    const double first = Trial(still + drive)->step_limit();
    EXPECT_NO_THROW(Trial(still + drive + fixed_step(first)).take_steps(1)) << drive;
  }
}

TEST(StepLimit, KeepsEveryKindOfFlowStable) {
  for (const Settings& flow : {winds(), dns(), dry(), moist(), dry() + "physics.viscosity = 500",
                               dry() + "forcing.sponge = { start = 100, rate = 1 }",
                               dry() + "initial.theta = '300 + 0.1 * z'"}) {
    Trial trial(flow + cells(6, 5, 12) + "time.max_step = 1e4");
    EXPECT_LT(largest(trial.take_steps(200).field("velocity")), 12) << flow.lines;
  }
}

TEST(BlowUp, NamesFieldCellAndTime) {
  Trial trial(dry());
  const output::Array smoke = trial->state("smoke");
  smoke.as<double>()[(4 * 17 + 3) * 13 + 2] = NAN;
  trial->set_state(smoke, 0);
  trial->resume(7, 1);
  EXPECT_THAT([&] { trial.take_steps(1); },
              ThrowsMessage<BlowUp>(AllOf(HasSubstr("t = 8"), HasSubstr("no longer finite"),
                                          HasSubstr("smoke is"), HasSubstr("in cell ("))));
}

TEST(BlowUp, IsFoundInEveryField) {
  for (const Settings& flow : {dns(), dry(), mixed()}) {
    Trial trial(flow + cells(5, 4, 6), in_single);
    for (const Case::Field& field : trial.setup().fields) {
      for (const float bad : {NAN, INFINITY}) {
        trial->reset();
        const output::Array values = trial->state(field.name);
        values.as<float>().back() = bad;
        trial->set_state(values, trial->state_offset(field.name));
        trial->resume(0, 1);
        EXPECT_THROW(trial.take_steps(1), BlowUp) << field.name;
      }
    }
  }
}

TEST(BlowUp, EndsAStepThatShrinksWithoutEnd) {
  Trial trial(box + "initial.u = 1000");
  EXPECT_THAT([&] { trial->restart(1e8); },
              ThrowsMessage<BlowUp>(AllOf(HasSubstr("step has shrunk"), HasSubstr("u is 1000"))));
}

auto refusal_with(const std::string& text) {
  return ThrowsMessage<InputError>(HasSubstr(text));
}

TEST(CheckRun, RefusesTooManyRanks) {
  EXPECT_GT(check_run(case_of(box), {}, 4), 0U);
  EXPECT_THAT([] { check_run(case_of(box), {}, 5); }, refusal_with("at most 4"));
  EXPECT_THAT([] { check_run(case_of(box + "physics.advection = 'upwind5'"), {}, 3); },
              refusal_with("at most 2"));
}

TEST(CheckRun, RefusesAGridTooLargeWithTheSizeNeeded) {
  const Case huge = case_of(box + cells(2048, 2048, 1024));
  EXPECT_THAT([&] { check_run(huge, {}, 1); }, refusal_with("GB"));
  EXPECT_GT(check_run(huge, {}, 8), std::size_t{1} << 34);
  EXPECT_THAT([] { check_run(case_of(box + cells(1000000, 1000000, 1000)), {}, 1); },
              refusal_with("GB"));
  EXPECT_THAT([] { check_run(case_of(box + cells(1, 1, 70000)), {}, 1); },
              refusal_with("at most 65533 levels"));

  std::string names;
  Settings crowded = box + cells(1400, 1400, 1000);
  for (int n = 0; n < Case::max_tracers; ++n) {
    names += "'s" + std::to_string(n) + "',";
    crowded = crowded + ("initial.s" + std::to_string(n) + " = 0");
  }
  EXPECT_THAT([&] { Trial(crowded + ("physics.tracers = [" + names + "]")); },
              refusal_with("GB are free"));
}

TEST(CheckRun, RefusesAnImpossibleLaunch) {
  const auto launch_with = [](Block block, int coarsen) {
    RunOptions options;
    options.launch.block = block;
    options.launch.coarsen = coarsen;
    return [=] { check_run(case_of(box), options, 1); };
  };
  EXPECT_THAT(launch_with({32, 0}, 1), refusal_with("at least 1"));
  EXPECT_THAT(launch_with({65536, 65536}, 1), refusal_with("the limit is"));
  EXPECT_THAT(launch_with({32, 1}, 3), refusal_with("1, 2 or 4"));
  if (!machine::is_gpu()) return;
  EXPECT_THAT(launch_with({64, 16}, 1), refusal_with("the limit is 512"));
  EXPECT_THAT(launch_with({10, 3}, 1), refusal_with("whole warps"));
}

TEST(CheckRun, ForetellsTheMemoryUsed) {
  const Settings flow = moist() + cells(64, 48, 40);
  const auto foretold = static_cast<double>(check_run(case_of(flow), {}, 1));
  EXPECT_NEAR(static_cast<double>(Trial(flow)->allocated_bytes()) / foretold, 1, 0.1);
}

}  // namespace
}  // namespace slabflow::test
