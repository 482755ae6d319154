#include "solver/compare/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace slabflow::comparison {
namespace {

/// How many samples each end of the interval can leave out. The number of samples on one side of
/// the true median is binomial, and each side may miss once in twenty.
std::size_t spare_samples(std::size_t count) {
  double chance = std::pow(0.5, count);
  double missed = chance;
  for (std::size_t spare = 0; spare < count / 2; ++spare) {
    chance *= static_cast<double>(count - spare) / static_cast<double>(spare + 1);
    missed += chance;
    if (missed > 0.05) return spare;
  }
  return 0;
}

}  // namespace

Estimate estimate(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  const std::size_t outside = spare_samples(count);
  return {(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[outside],
          samples[count - 1 - outside]};
}

bool tie(const Estimate& a, const Estimate& b) {
  return (a.low <= b.high && b.low <= a.high) ||
         std::abs(a.median - b.median) <= tie_margin * std::min(a.median, b.median);
}

std::vector<int> ranks_of(std::span<const Estimate> rising) {
  std::vector<int> ranks;
  int leader = 0;
  for (int place = 0; place < std::ssize(rising); ++place) {
    if (!tie(rising[leader], rising[place])) leader = place;
    ranks.push_back(leader + 1);
  }
  return ranks;
}

}  // namespace slabflow::comparison
