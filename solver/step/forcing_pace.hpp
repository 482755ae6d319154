#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "solver/case/case.hpp"

namespace slabflow {

/// How long a step the forcing and the walls allow. The answers depend on their arguments alone,
/// and not on the run's end, so that a resumed or extended run takes the same steps.
class ForcingPace {
 public:
  explicit ForcingPace(const Case& setup);

  /// The fastest, per second, at which subsidence crosses a level and nudging relaxes one.
  [[nodiscard]] double subsidence_rate(double time) const;
  [[nodiscard]] double nudging_rate(double time) const;

  /// The longest step from `time`, up to `limit`, that follows all that varies. It ends on a jump.
  [[nodiscard]] double follow(double time, double limit);

 private:
  /// A span of time that has been tried as a whole, for steps of a share of it.
  struct Window {
    double start;
    double width;
    bool is_calm;
  };

  /// The fastest at which it sets still air moving.
  [[nodiscard]] double stirring_rate(double time) const;
  [[nodiscard]] double buoyancy_per_unit(int scalar) const;
  [[nodiscard]] double longest_step(double time) const;
  /// Above 1 if steps of this length cannot follow the forcing through these times.
  [[nodiscard]] double strain(Interval times, double step) const;
  [[nodiscard]] double wall_stirring(Interval times) const;
  [[nodiscard]] bool lies_in_calm_windows(double time, double step);

  const Case& setup_;
  std::vector<double> heights_;
  std::vector<Function> varying_;
  std::optional<double> steady_subsidence_;
  std::optional<double> steady_step_;
  std::deque<Window> windows_;
};

}  // namespace slabflow
