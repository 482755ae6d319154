#include <gtest/gtest.h>

#include <algorithm>

#include "solver/run/progress.hpp"
#include "solver/run/step_times.hpp"

namespace slabflow {
namespace {

TEST(StepTimes, LeaveOutTheWarmUp) {
  StepTimes times;
  EXPECT_FALSE(times.median());
  times.add(9);
  EXPECT_EQ(times.median(), 9);
  for (const double seconds : {9, 9, 1, 3, 2}) times.add(seconds);
  EXPECT_EQ(times.median(), 2);
}

TEST(StepTimes, SampleALongRunEvenly) {
  StepTimes times;
  for (int n = 0; n < 1'000'000; ++n) times.add(n);
  EXPECT_NEAR(times.median().value_or(0), 500'000, 1000);
}

TEST(Progress, TimeLeftIsThatOfTheNearestGoal) {
  const auto line = [](const Progress::Goal& goal) {
    return Progress(goal, {100, 50, 0}, 1, false).after_step({120, 60, 0}, 0.5, 11);
  };
  EXPECT_EQ(line({240, {}, {}}), " 25%  time 60 of 240  step 120  dt 0.5  3 min 0 s left\n");
  EXPECT_TRUE(line({240, 160, {}}).ends_with(" 20 s left\n"));
  EXPECT_TRUE(line({240, 160, 16}).ends_with(" 5.0 s left\n"));
  EXPECT_TRUE(line({80, {}, {}, 40}).starts_with(" 50%"));
}

TEST(Progress, AWeekMakesAShortLogWithoutControlCodes) {
  constexpr int week = 7 * 86400;
  Progress progress({week, {}, {}}, {}, 0, false);
  std::string log;
  for (int n = 1; n <= week; ++n) log += progress.after_step({n, 1.0 * n, 0}, 1, n);
  EXPECT_NEAR(std::ranges::count(log, '\n'), 1000, 100);
  EXPECT_EQ((log + progress.wipe()).find_first_of("\r\033"), std::string::npos);
}

}  // namespace
}  // namespace slabflow
