#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace slabflow {

/// The median time of a step, from an even sample of bounded size.
class StepTimes {
 public:
  void add(double seconds);

  [[nodiscard]] std::int64_t count() const { return count_; }

  /// Leaves out the first steps, which warm up caches and capture graphs. Nothing without a step.
  [[nodiscard]] std::optional<double> median() const;

 private:
  std::vector<double> sample_;  ///< of every `stride_`-th step
  std::int64_t stride_ = 1;
  std::int64_t count_ = 0;
};

}  // namespace slabflow
