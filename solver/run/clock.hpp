#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>

#include "solver/case/case.hpp"

namespace slabflow {

/// Chooses steps that land on every output time, on the release and on the end. Its choices depend
/// only on the case, its `Reading` and the step limit, so a resumed run takes the unbroken run's
/// steps.
class Clock {
 public:
  enum Event : std::uint8_t { fields, slices, statistics, checkpoint, event_count };
  using Due = std::bitset<event_count>;

  struct Reading {
    std::int64_t steps = 0;
    double time = 0;
    double last_output_time = 0;
  };

  struct Step {
    double length = 0;
    double arrival = 0;
  };

  /// At the start of the case.
  explicit Clock(const Case& setup);
  Clock(const Case& setup, const Reading& reading);

  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] bool finished() const;
  [[nodiscard]] bool past_the_end() const;

  /// All that the case writes, which is what falls due at the start and at the end.
  [[nodiscard]] Due scheduled() const;

  /// The next step, no longer than `limit` but for round-off.
  [[nodiscard]] Step next_step(double limit) const;

  /// Counts that step as taken, and says what falls due after it.
  Due take(const Step& step);

 private:
  void aim();

  std::array<std::optional<double>, event_count> intervals_;
  double start_;
  double end_;
  double release_;       ///< of the particles
  double merge_within_;  ///< times closer than this are one time
  Reading reading_;
  double target_ = 0;
  Due due_at_target_;
};

/// When output with this interval falls due for the `count`th time after `time`.
double due_time(double time, double interval, std::int64_t count);

}  // namespace slabflow
