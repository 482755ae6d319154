#include "solver/compare/ranking.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <random>

namespace slabflow::comparison {
namespace {

TEST(Estimate, IgnoresOneOutlierOfEightEachWay) {
  const Estimate time = estimate({900, 10, 11, 0.1, 12, 9, 8, 10});
  EXPECT_EQ(time.median, 10);
  EXPECT_EQ(time.low, 8);
  EXPECT_EQ(time.high, 12);
  EXPECT_EQ(time.spread(), 0.2);
  EXPECT_EQ(estimate({1, 2, 4, 8}).median, 3);
}

TEST(Estimate, BracketsTheTrueMedianNineTimesInTenAndSeldomSplitsEquals) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.5);  // skewed as times are, with median 1
  constexpr int trials = 2000;
  for (int rounds = 5; rounds <= 25; ++rounds) {
    const auto draw = [&] {
      std::vector<double> samples(rounds);
      std::ranges::generate(samples, [&] { return noise(random); });
      return estimate(samples);
    };
    int bracketed = 0;
    int split = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const Estimate time = draw();
      bracketed += time.low <= 1 && 1 <= time.high ? 1 : 0;
      split += tie(time, draw()) ? 0 : 1;
    }
    EXPECT_GT(bracketed, 0.88 * trials) << rounds;
    EXPECT_LT(split, 0.03 * trials) << rounds;
  }
}

TEST(Ranks, AChainOfTiesDoesNotJoinItsEnds) {
  const std::vector<Estimate> times{{10, 9, 11}, {11.5, 10.5, 12.5}, {13, 12, 14}, {20, 20, 20}};
  EXPECT_EQ(ranks_of(times), (std::vector{1, 1, 3, 4}));
}

TEST(Ranks, PointToAFasterTimeThatTies) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& drawn) {
    std::vector<Estimate> times;
    times.reserve(drawn.size());
    for (const auto& [median, width] : drawn) {
      times.push_back(estimate({100.0 + median, 100.0 + median - width / 16.0, 100.0 + median}));
    }
    std::ranges::sort(times, {}, &Estimate::median);
    const std::vector<int> ranks = ranks_of(times);
    RC_ASSERT(std::ranges::is_sorted(ranks));
    for (int place = 0; place < std::ssize(times); ++place) {
      RC_ASSERT(ranks[place] <= place + 1);
      RC_ASSERT(tie(times[place], times[ranks[place] - 1]));
      const bool leads = place > 0 && ranks[place] == place + 1;
      RC_ASSERT(!(leads && tie(times[place], times[ranks[place - 1] - 1])));
    }
  }));
}

}  // namespace
}  // namespace slabflow::comparison
