#include "solver/run/clock.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace slabflow {
namespace {

Case case_of(double end, std::optional<double> statistics, std::optional<double> checkpoint = {}) {
  Case setup;
  setup.time.end = end;
  if (statistics) setup.output.statistics = {*statistics, false};
  setup.output.checkpoint_every = checkpoint;
  return setup;
}

struct Trace {
  std::vector<double> lengths;
  std::vector<double> arrivals;
  std::vector<double> statistics;
  std::vector<double> checkpoints;

  bool operator==(const Trace&) const = default;
};

/// With `resuming`, every step is taken by a new clock that knows only the last one's reading.
Trace trace(const Case& setup, const std::function<double(double)>& limit, bool resuming = false) {
  Trace seen;
  for (Clock clock(setup); !clock.finished();) {
    if (resuming) clock = Clock(setup, clock.reading());
    const auto step = clock.next_step(limit(clock.reading().time));
    const auto due = clock.take(step);
    seen.lengths.push_back(step.length);
    seen.arrivals.push_back(step.arrival);
    if (due[Clock::statistics]) seen.statistics.push_back(step.arrival);
    if (due[Clock::checkpoint]) seen.checkpoints.push_back(step.arrival);
  }
  return seen;
}

Trace trace(const Case& setup, double step) {
  return trace(setup, [=](double) { return step; });
}

TEST(Clock, LandsOnTheReleaseOfParticlesAndWritesNothingThere) {
  Case setup = case_of(3, 1);
  setup.particles.emplace(Case::Particles{}).release = 1.37;
  const auto limit = [](double) { return 0.3; };
  const Trace seen = trace(setup, limit);
  EXPECT_EQ(std::ranges::count(seen.arrivals, 1.37), 1);
  EXPECT_EQ(seen.statistics, (std::vector<double>{1, 2, 3}));
  EXPECT_EQ(trace(setup, limit, true), seen);

  setup.particles->release = 2 - 1e-9;  // would leave a sliver
  EXPECT_EQ(trace(setup, limit), trace(case_of(3, 1), limit));
}

TEST(Clock, AMillionTinyStepsAreCountedExactly) {
  const auto seen = trace(case_of(0.1, 1e-3), 1e-7);
  EXPECT_EQ(std::ranges::count(seen.lengths, 1e-7), 1'000'000);
  EXPECT_EQ(seen.lengths.size(), 1'000'000U);
  EXPECT_EQ(seen.statistics.size(), 100U);
  EXPECT_EQ(seen.arrivals.back(), 0.1);
}

TEST(Clock, StepsAreCountedFromALateStart) {
  Case setup = case_of(1000.10000003, {});
  setup.time.start = 1000.00000003;
  const auto seen = trace(setup, 1e-6);
  EXPECT_EQ(seen.lengths, std::vector(100'000, 1e-6));
  EXPECT_EQ(seen.arrivals.back(), setup.time.end);
}

TEST(Clock, ThirdsMeetWholeSeconds) {
  const auto seen = trace(case_of(1000, 1.0 / 3, 1), 0.25);
  EXPECT_EQ(seen.statistics.size(), 3000U);
  EXPECT_EQ(seen.lengths.size(), 6000U);
  for (std::size_t n = 0; n < 1000; ++n) EXPECT_EQ(seen.checkpoints.at(n), n + 1.0);
}

TEST(Clock, TimesAreTheDecimalsThatUsersExpect) {
  EXPECT_EQ(trace(case_of(0.75, 0.1), HUGE_VAL).statistics,
            (std::vector{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75}));
}

TEST(Clock, NearlyEqualTimesMerge) {
  const auto seen = trace(case_of(2.000001, 0.333333, 1), HUGE_VAL);
  EXPECT_EQ(seen.lengths.size(), 6U);
  EXPECT_EQ(seen.checkpoints, (std::vector{0.999999, 2.000001}));
}

TEST(Clock, WhatIsLeftAfterAStepIsSharedWithIt) {
  EXPECT_EQ(trace(case_of(2.0625, {}), 1).lengths, (std::vector{1.0, 0.53125, 0.53125}));
}

TEST(Clock, AnIntervalBeyondTheEndFallsDueAtTheEnd) {
  const auto seen = trace(case_of(1, 0.5, 1e9), 0.25);
  EXPECT_EQ(seen.statistics, (std::vector{0.5, 1.0}));
  EXPECT_EQ(seen.checkpoints, std::vector{1.0});
}

TEST(Clock, AStepThatCannotMoveTheTimeIsAFailure) {
  const Clock clock(case_of(10, {}), {1, 5, 0});
  for (const double limit : {1e-17, 0.0, std::nan("")}) {
    EXPECT_THROW(static_cast<void>(clock.next_step(limit)), std::runtime_error);
  }
}

double fraction() {
  return *rc::gen::resize(100, rc::gen::inRange(1, 60)) /
         static_cast<double>(*rc::gen::element(3, 7, 10, 1000));
}

TEST(Clock, AWholeNumberOfFixedStepsLandsOnEveryOutput) {
  EXPECT_TRUE(rc::check([] {
    const double step = fraction();
    const int steps = *rc::gen::inRange(1, 200);
    const int outputs = *rc::gen::inRange(1, 50);
    const auto seen = trace(case_of(step * (steps * outputs), step * steps), step);
    RC_ASSERT(seen.lengths == std::vector(static_cast<std::size_t>(steps) * outputs, step));
    RC_ASSERT(std::ssize(seen.statistics) == outputs);
  }));
}

TEST(Clock, StepsAreNeverTooLongNorSliversAndIgnoreStopsAndTheEnd) {
  EXPECT_TRUE(rc::check([] {
    const double every = fraction();
    const double usual = every * (0.01 + fraction() / 20);
    const auto limit = [=](double time) { return usual * (1 + 0.1 * std::sin(time / usual)); };
    const int outputs = *rc::gen::inRange(1, 20);
    const auto seen = trace(case_of(every * outputs, every), limit);
    double time = 0;
    for (std::size_t n = 0; n < seen.lengths.size(); time = seen.arrivals[n++]) {
      RC_ASSERT(seen.lengths[n] <= limit(time) * (1 + 2e-9));
      RC_ASSERT(seen.lengths[n] >= std::min(every, usual) / 5);
      RC_ASSERT(std::abs(time + seen.lengths[n] - seen.arrivals[n]) <= 2e-9 * usual);
    }
    auto longer = trace(case_of(every * (outputs + 2.5), every), limit).arrivals;
    longer.resize(seen.arrivals.size());
    RC_ASSERT(longer == seen.arrivals);

    const auto mixed = case_of(every * outputs, every, every * (0.1 + fraction()));
    RC_ASSERT(trace(mixed, limit, true) == trace(mixed, limit));
  }));
}

}  // namespace
}  // namespace slabflow
