#include "solver/run/step_times.hpp"

#include <algorithm>
#include <cstddef>

namespace slabflow {
namespace {

constexpr std::size_t sample_limit = 4096;
constexpr std::int64_t warm_up_steps = 5;

}  // namespace

void StepTimes::add(double seconds) {
  if (count_++ % stride_ != 0) return;
  if (sample_.size() == sample_limit) {
    for (std::size_t n = 0; n < sample_limit / 2; ++n) sample_[n] = sample_[2 * n];
    sample_.resize(sample_limit / 2);
    stride_ *= 2;
  }
  sample_.push_back(seconds);
}

std::optional<double> StepTimes::median() const {
  if (sample_.empty()) return std::nullopt;
  const auto left_out = (std::min(warm_up_steps, count_ / 2) + stride_ - 1) / stride_;
  std::vector<double> warm(sample_.begin() + left_out, sample_.end());
  const auto middle = warm.begin() + std::ssize(warm) / 2;
  std::ranges::nth_element(warm, middle);
  return *middle;
}

}  // namespace slabflow
