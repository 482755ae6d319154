#include "solver/compare/plan.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "mesh/errors.hpp"

namespace slabflow::comparison {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr Platform cpu{false, 1};
constexpr Platform gpu{true, 1};

CompareRequest of_case(const char* name) {
  CompareRequest request;
  request.case_name = name;
  return request;
}

std::string refusal(const CompareRequest& request, const Platform& platform = gpu) {
  try {
    make_plan(request, platform);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(TimingList, IsTheProductOfTheListsWithoutRepeats) {
  CompareRequest request = of_case("bomex");
  request.blocks = {{32, 8}, {256, 1}, {32, 8}};
  request.coarsens = {1, 2, 4};
  request.launches = {Launch::stream, Launch::graph};
  request.precisions = {Precision::float32, Precision::float64};
  request.grids = {{8, 8, 8}, {8, 8, 8}, {16, 8, 8}};
  request.level_costs = {1, 4096};
  const TimingList plan = make_plan(request, gpu);
  EXPECT_EQ(plan.variants.size(), 4U * 2 * 3 * 2);
  ASSERT_EQ(plan.workloads.size(), 8U);
  const Workload& last = plan.workloads.back();
  EXPECT_EQ(last.cells(), (Cells{16, 8, 8}));
  EXPECT_EQ(last.precision, Precision::float64);
  EXPECT_EQ(last.setup.reference.quadrature_points, 4096);
}

TEST(TimingList, ShrinksOnlyAGridThatNobodyAskedFor) {
  CompareRequest request = of_case("drycbl");
  const TimingList plan = make_plan(request, cpu);
  EXPECT_EQ(plan.workloads.front().cells(), (Cells{64, 64, 128}));
  EXPECT_THAT(plan.notes, Contains(HasSubstr("--grid 128x128x128")));
  EXPECT_EQ(make_plan(request, gpu).workloads.front().cells(), (Cells{128, 128, 128}));
  request.overrides.set = {"grid.cells = [256, 256, 64]"};
  EXPECT_EQ(make_plan(request, cpu).workloads.front().cells(), (Cells{256, 256, 64}));
}

TEST(TimingList, TimesOneLaunchWhereThereIsNoGraph) {
  CompareRequest request = of_case("gabls1");
  request.launches = {Launch::stream, Launch::graph};
  for (const Platform& platform : {cpu, Platform{true, 2}}) {
    const TimingList plan = make_plan(request, platform);
    EXPECT_EQ(plan.variants.size(), 4U);
    EXPECT_THAT(plan.notes, Contains(HasSubstr("the same thing")));
  }
}

TEST(TimingList, AddsATracerOnlyToACaseWithout) {
  CompareRequest request = of_case("gabls1");
  request.only = "tracers";
  const TimingList plan = make_plan(request, cpu);
  const Function& initial = plan.workloads.front().setup.fields.back().initial;
  for (const Point& point : {Point{50, 0, 0}, Point{0, 50, 0}, Point{0, 0, 50}}) {
    EXPECT_NE(initial(point), initial({}));
  }
  EXPECT_THAT(plan.notes, Contains(HasSubstr("no tracer")));

  request.overrides.set = {R"(physics.tracers=["smoke"])", "initial.smoke=1"};
  EXPECT_EQ(make_plan(request, cpu).workloads.front().setup.fields.back().name, "smoke");
}

TEST(TimingList, NamesTheLimitsOfTheTracerChoices) {
  CompareRequest request = of_case("gabls1");
  request.launches = {Launch::persistent};
  EXPECT_THAT(refusal(request), HasSubstr("--launch persistent needs --only tracers"));
  request.only = "tracers";
  EXPECT_EQ(refusal(request), "accepted");
  EXPECT_THAT(refusal(request, cpu), HasSubstr("needs a GPU"));
  EXPECT_THAT(refusal(request, {true, 2}), HasSubstr("a single rank"));
  request.overrides.set = {"physics.advection=upwind5"};
  EXPECT_THAT(refusal(request), HasSubstr("centered2"));
  request.overrides.set = {R"(physics.limited=["theta"])"};
  EXPECT_THAT(refusal(request), HasSubstr("without a limiter"));
  request.overrides.set = {};
  request.min_blocks = {3};
  EXPECT_THAT(refusal(request), HasSubstr("1, 2 or 4"));
  request.min_blocks = {2, 4};
  EXPECT_THAT(refusal(request), HasSubstr("no --min-blocks above 1"));

  request.launches.push_back(Launch::graph);
  request.min_blocks = {1, 2};
  const TimingList plan = make_plan(request, gpu);
  EXPECT_EQ(plan.variants.size(), 4U * 3);
  EXPECT_THAT(plan.notes, Contains(HasSubstr("left out")));
}

TEST(TimingList, RefusesALevelCostWithoutEffectOrOutOfRange) {
  CompareRequest request = of_case("drycbl");
  request.level_costs = {64};
  EXPECT_THAT(refusal(request), HasSubstr("--set reference.density=anelastic"));
  request.overrides.set = {"reference.density=anelastic"};
  EXPECT_EQ(refusal(request), "accepted");
  request.level_costs = {65537};
  EXPECT_THAT(refusal(request), HasSubstr("1 to 65536"));
}

TEST(TimingList, RefusesAnEndlessProduct) {
  CompareRequest request = of_case("drycbl");
  request.climbs.resize(2000);
  std::iota(request.climbs.begin(), request.climbs.end(), 1);
  EXPECT_THAT(refusal(request), HasSubstr("8000 combinations"));
}

}  // namespace
}  // namespace slabflow::comparison
