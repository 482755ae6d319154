#pragma once

#include <span>
#include <vector>

/// From repeated times to a verdict.
namespace slabflow::comparison {

/// A median, with the two samples that bound it whatever the distribution: from five samples on, at
/// a confidence of 90% or more.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;

  /// Half the interval, as a share of the median.
  [[nodiscard]] double spread() const { return (high - low) / 2 / median; }
};

/// Needs at least one sample.
Estimate estimate(std::vector<double> samples);

/// Times closer than this share tie, however steady they are.
inline constexpr double tie_margin = 0.01;

/// Whether the intervals overlap or the medians lie within `tie_margin`.
bool tie(const Estimate& a, const Estimate& b);

/// The ranks, from 1, of times in rising order. Each shares the rank of the one before it if it
/// ties with the fastest of that rank, so that a chain of ties cannot join unequal times.
std::vector<int> ranks_of(std::span<const Estimate> rising);

}  // namespace slabflow::comparison
