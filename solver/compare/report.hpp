#pragma once

#include <span>
#include <string>

#include "solver/compare/measure.hpp"

/// What `slabflow compare` prints and saves.
namespace slabflow::comparison {

/// The machine that the times belong to.
struct Testbed {
  std::string device;
  double copy_speed = 0;  ///< bytes read plus written per second, by one rank

  [[nodiscard]] static double bandwidth(const KernelProfile& kernel) {
    return kernel.seconds > 0 ? kernel.bytes / kernel.seconds : 0;
  }
  [[nodiscard]] double share_of_copy_speed(const KernelProfile& kernel) const {
    return bandwidth(kernel) / copy_speed;
  }
};

struct Report {
  const TimingList& plan;
  Testbed testbed;

  [[nodiscard]] std::string opening() const;
  [[nodiscard]] std::string text(const Ranking& ranking) const;

  /// The winner of each workload if there are several, and the rule for ties.
  [[nodiscard]] std::string closing(std::span<const Ranking> rankings) const;

  /// The flags that select `variant` in `run` or `compare`.
  [[nodiscard]] std::string flags(const Variant& variant) const;

  [[nodiscard]] std::string json(std::span<const Ranking> rankings) const;
};

}  // namespace slabflow::comparison
