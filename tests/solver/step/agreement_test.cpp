// No launch option changes a result beyond round-off. `--gtest_filter='Main/*'` is a short run
// through every kernel, for compute-sanitizer.
#include <fmt/core.h>

#include <array>

#include "mesh/errors.hpp"
#include "mesh/machine.hpp"
#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

constexpr std::array strategies{Strategy::recompute, Strategy::shared, Strategy::cooperative,
                                Strategy::precompute};
constexpr std::array<Block, 6> blocks{{{32, 1}, {8, 4}, {4, 24}, {512, 1}, {32, 16}, {1, 32}}};
constexpr std::array coarsenings{1, 2, 4};
constexpr std::array climbs{1, 3, 16};

LaunchOptions launch(Strategy strategy, Block block, int coarsen, int climb, Launch how) {
  LaunchOptions options;
  options.strategy = strategy;
  options.block = block;
  options.coarsen = coarsen;
  options.climb = climb;
  options.launch = how;
  return options;
}

/// Each strategy with each coarsening, and the other choices in turn.
std::vector<LaunchOptions> some_launches() {
  std::vector<LaunchOptions> all(12);
  for (int n = 0; n < std::ssize(all); ++n) {
    all[n] = launch(strategies[n / 3], blocks[n % 5], coarsenings[n % 3], climbs[n / 2 % 3],
                    n % 2 == 0 ? Launch::graph : Launch::stream);
  }
  return all;
}

std::vector<LaunchOptions> all_launches() {
  std::vector<LaunchOptions> all;
  for (const Strategy strategy : strategies) {
    for (const Block block : blocks) {
      for (const int coarsen : coarsenings) {
        for (const int climb : climbs) {
          all.push_back(launch(strategy, block, coarsen, climb, Launch::graph));
          all.push_back(launch(strategy, block, coarsen, climb, Launch::stream));
        }
      }
    }
  }
  return all;
}

void expect_agreement(const Sample& sample, const std::vector<LaunchOptions>& launches) {
  constexpr int steps = 2;  // the second is the first that a graph replays
  Trial trial(sample.settings, {sample.precision, {}});
  const Results wanted = state_of(trial.take_steps(steps));
  for (const LaunchOptions& options : launches) {
    trial->set_launch_options(options);
    trial->reset();
    ASSERT_TRUE(agree(state_of(trial.take_steps(steps)), wanted, sample.precision))
        << fmt::format("strategy {}, block {}x{}, coarsen {}, climb {}, launch {}",
                       static_cast<int>(options.strategy), options.block.x, options.block.y,
                       options.coarsen, options.climb, static_cast<int>(options.launch));
  }
}

class Agreement : public testing::TestWithParam<Sample> {};

TEST_P(Agreement, OfLaunches) {
  expect_agreement(GetParam(), some_launches());
}

const testing::PrintToStringParamName by_name;
INSTANTIATE_TEST_SUITE_P(Main, Agreement, testing::ValuesIn(main_samples()), by_name);
INSTANTIATE_TEST_SUITE_P(Awkward, Agreement, testing::ValuesIn(awkward_samples()), by_name);

TEST(EveryLaunch, GivesTheSameFlow) {
  expect_agreement({"dry", dry()}, all_launches());
}

class Profiling : public testing::TestWithParam<Sample> {};

TEST_P(Profiling, TimesEveryKernelAndLeavesTheFlowAlone) {
  const RunOptions options{GetParam().precision, {}};
  Trial plain(GetParam().settings, options);
  Trial timed(GetParam().settings, options);
  const std::vector<KernelProfile> kernels = timed->profile_step(timed->step_limit());
  const Results wanted = state_of(plain.take_steps(1));
  EXPECT_TRUE(identical(state_of(timed), wanted));
  EXPECT_GE(kernels.size(), 6U);

  for (const KernelProfile& kernel : kernels) {
    SCOPED_TRACE(kernel.name);
    const bool surveys = kernel.name == "stratification" || kernel.name == "least_values";
    EXPECT_GE(kernel.launches, surveys ? 1 : 3);
    EXPECT_EQ(kernel.registers > 0, machine::is_gpu());
    if (kernel.name == "tracers") continue;
    const KernelProfile alone = timed->profile_kernel(kernel.name, 2, timed->step_limit(), {});
    EXPECT_EQ(alone.name, kernel.name);
    EXPECT_GT(alone.launches, 0);
    EXPECT_TRUE(agree(state_of(timed), wanted, options.precision));
  }
  EXPECT_THROW(timed->profile_kernel("absent", 2, 1, {}), InputError);
}

INSTANTIATE_TEST_SUITE_P(Main, Profiling, testing::ValuesIn(main_samples()), by_name);

class TracerTrials : public testing::TestWithParam<Sample> {};

TEST_P(TracerTrials, GiveTheSameTracer) {
  const Precision precision = GetParam().precision;
  Trial trial(GetParam().settings, {precision, {}});
  const auto smoke_after = [&](const LaunchOptions& options, const TracerOptions& tracer_options) {
    trial->set_launch_options(options);
    trial->reset();
    trial->profile_kernel("tracers", 4, 1, tracer_options);
    return Results{{"state smoke", trial.field("smoke")}};
  };
  const Results initial{{"state smoke", trial.field("smoke")}};
  const Results wanted = smoke_after({}, {});
  EXPECT_FALSE(agree(initial, wanted, precision));

  for (LaunchOptions options : some_launches()) {
    EXPECT_TRUE(agree(smoke_after(options, {}), wanted, precision));
    if (!machine::is_gpu()) continue;
    for (const Launch how : {options.launch, Launch::persistent}) {
      options.launch = how;
      for (const Remainder remainder : {Remainder::guard, Remainder::split}) {
        for (const int min_blocks : {1, 2, 4}) {
          EXPECT_TRUE(agree(smoke_after(options, {remainder, min_blocks}), wanted, precision));
        }
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Main, TracerTrials,
                         testing::Values(Sample{"double", dry() + cells(77, 5, 4)},
                                         Sample{"single", dry(), Precision::float32}),
                         by_name);

class Options : public testing::TestWithParam<Option> {};

TEST_P(Options, ChangeTheFlowAlikeUnderEveryStrategy) {
  const auto& [name, without, setting] = GetParam();
  Results off = state_of(Trial(without).take_steps(2));
  Results on = state_of(Trial(without + setting).take_steps(2));
  std::erase_if(on, [&](const auto& entry) { return !off.contains(entry.first); });
  EXPECT_FALSE(agree(on, off, Precision::float64));

  std::vector<LaunchOptions> launches(strategies.size());
  for (std::size_t n = 0; n < launches.size(); ++n) launches[n].strategy = strategies[n];
  expect_agreement({name, without + setting}, launches);
}

INSTANTIATE_TEST_SUITE_P(Each, Options, testing::ValuesIn(options()), by_name);

}  // namespace
}  // namespace slabflow::test
