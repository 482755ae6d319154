#include "solver/compare/measure.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "mesh/errors.hpp"
#include "solver/compare/report.hpp"
#include "tests/solver/compare/scripted_simulation.hpp"

namespace slabflow::comparison {
namespace {

using enum Strategy;
using Cell = ScriptedSimulation::Cell;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr Platform gpu{true, 1};

CompareRequest small_request() {
  CompareRequest request;
  request.case_name = "taylor-green";
  request.grids = {{10, 10, 10}};
  return request;
}

struct Trial {
  TimingList plan;
  ScriptedSimulation simulation;

  explicit Trial(const CompareRequest& request = small_request())
      : plan(make_plan(request, gpu)), simulation(plan.workloads.front().setup) {}

  Ranking run() { return measure(simulation, plan.workloads.front(), plan); }
  [[nodiscard]] Report report() const { return {plan, {"Scripted", 2e9}}; }
};

/// precompute and cooperative lie within the margin of a tie.
double by_strategy(const LaunchOptions& options, int /*steps*/) {
  return std::array{4e-3, 2e-3, 1.005e-3, 1e-3}.at(static_cast<std::size_t>(options.strategy));
}

TEST(Measure, FindsEachCostWithoutTheCaptureAndRanksThem) {
  Trial trial;
  trial.simulation.cost = by_strategy;
  const Ranking ranking = trial.run();
  std::vector<std::pair<Strategy, int>> order;
  for (const Result& result : ranking.results) {
    order.emplace_back(result.variant.launch.strategy, result.rank);
    const double cost = by_strategy(result.variant.launch, 0);
    EXPECT_THAT(result.samples, testing::Each(testing::DoubleNear(cost, 1e-9)));
    EXPECT_EQ(result.variant.launch.block, (Block{64, 4}));
  }
  const decltype(order) expected{{precompute, 1}, {cooperative, 1}, {shared, 3}, {recompute, 4}};
  EXPECT_EQ(order, expected);
  EXPECT_TRUE(ranking.flows_agree());
  EXPECT_EQ(ranking.table_seconds, ScriptedSimulation::table_seconds);
}

TEST(Measure, AMachineThatSlowsDownFavoursNoVariant) {
  Trial trial;
  trial.simulation.cost = [](const auto&, int steps) { return 1e-3 * (1 + steps / 1000.0); };
  for (const Result& result : trial.run().results) EXPECT_EQ(result.rank, 1);
}

TEST(Measure, SpendsTheSecondsThatItIsGiven) {
  for (const double cost : {1e-4, 1e-3, 1e-2}) {
    CompareRequest request = small_request();
    request.seconds = 0.5;
    Trial trial(request);
    double spent = 0;
    trial.simulation.cost = [&](const auto&, int) { return spent += cost, cost; };
    trial.run();
    EXPECT_THAT(spent / 4, testing::AllOf(testing::Gt(0.35), testing::Lt(0.7))) << cost;
  }
}

TEST(Measure, StaysWithinTheTimeOfTheCase) {
  CompareRequest request = small_request();
  request.overrides.set = {"time.end=0.001"};
  Trial trial(request);
  trial.simulation.cost = [](const auto&, int) { return 1e-6; };
  EXPECT_NEAR(trial.run().results.front().time.median, 1e-6, 1e-12);
  EXPECT_LE(trial.simulation.latest_time, 0.001);
}

bool agrees_despite(double error, Precision precision) {
  CompareRequest request = small_request();
  request.precisions = {precision};
  Trial trial(request);
  trial.simulation.fault = [=](const LaunchOptions& options, Cell cell) {
    return options.strategy == shared && cell == Cell{3, 7, 2} ? error : 0;
  };
  return trial.run().flows_agree();
}

TEST(SameFlow, AllowsRoundOffOfThePrecisionAndNoMore) {
  EXPECT_TRUE(agrees_despite(1e-13, Precision::float64));
  EXPECT_FALSE(agrees_despite(1e-8, Precision::float64));
  EXPECT_TRUE(agrees_despite(1e-6, Precision::float32));
  EXPECT_FALSE(agrees_despite(1e-3, Precision::float32));
  EXPECT_FALSE(agrees_despite(std::numeric_limits<double>::quiet_NaN(), Precision::float32));
}

TEST(SameFlow, FindsOneWrongRowOfALargeGridFromPlanes) {
  CompareRequest request = small_request();
  request.grids = {{100, 90, 80}};
  for (const int free_axis : {0, 1, 2}) {
    Trial trial(request);
    trial.simulation.fault = [=](const LaunchOptions& options, Cell cell) {
      cell.at(free_axis) = 33;
      return options.strategy == shared && cell == Cell{33, 33, 33} ? 1e-6 : 0;
    };
    const Ranking ranking = trial.run();
    EXPECT_EQ(trial.simulation.largest_request, 100U * 90U);
    EXPECT_THAT(trial.report().text(ranking),
                testing::AllOf(ContainsRegex("DIFFERENT FLOW: shared is off .* in v"),
                               HasSubstr("No winner")));
  }
}

TEST(OneKernel, TimesAndChecksTheTracerKernelsOwnChoices) {
  CompareRequest request = small_request();
  request.only = "tracers";
  request.strategies = {precompute};
  request.launches = {Launch::stream, Launch::persistent};
  request.remainders = {Remainder::guard, Remainder::split};
  Trial trial(request);
  trial.simulation.cost = [](const LaunchOptions& options, int) {
    return options.launch == Launch::persistent ? 2e-6 : 5e-6;
  };
  trial.simulation.tracer_fault = [](const TracerOptions& options) {
    return options.remainder == Remainder::split ? 1e-3 : 0;
  };
  const Ranking ranking = trial.run();
  ASSERT_EQ(ranking.results.size(), 4U);
  for (const Result& result : ranking.results) {
    const bool persistent = result.variant.launch.launch == Launch::persistent;
    EXPECT_EQ(result.time.median, persistent ? 2e-6 : 5e-6);
    EXPECT_EQ(result.rank, persistent ? 1 : 3);
    EXPECT_EQ(ranking.has_same_flow(result), result.variant.tracer.remainder == Remainder::guard);
  }
}

TEST(OneKernel, RefusesAKernelThatTheCaseLacks) {
  CompareRequest request = small_request();
  request.only = "viscosity";
  EXPECT_THAT([&] { Trial(request).run(); },
              testing::ThrowsMessage<InputError>(HasSubstr("tendency, tracers, level_table")));
}

TEST(Report, SaysWhatToChooseAndWhy) {
  Trial trial;
  trial.simulation.cost = by_strategy;
  const std::string text = trial.report().text(trial.run());
  EXPECT_THAT(text, ContainsRegex("tendency +precompute +900.0 us +1.0 +50% +64 +0 +50%"));
  EXPECT_THAT(text, ContainsRegex("4 +recompute +64x4 +1 +1 +graph +4000 +0.0% +4.000 ms +250.0 "
                                  "+300.0%"));
  EXPECT_THAT(text, HasSubstr("recompute is 3.000 ms behind, and loses 3.000 ms in tendency (128 "
                              "registers against 64, occupancy 25% against 50%)"));
  EXPECT_THAT(text, HasSubstr("Winner, in a tie of 2: --strategy precompute --block 64x4 "
                              "--coarsen 1 --climb 1 --launch graph\n"));
}

}  // namespace
}  // namespace slabflow::comparison
