#include "solver/compare/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace slabflow::comparison {

Estimate estimate(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  // The number of samples below the true median is binomial, with a deviation of sqrt(count) / 2.
  const auto n = static_cast<double>(count);
  const auto outside = static_cast<std::size_t>(std::max(0.0, n / 2 - 0.8 * std::sqrt(n)));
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
