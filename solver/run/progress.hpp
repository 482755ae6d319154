#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "solver/run/clock.hpp"

namespace slabflow {

/// "4.2 s", "12 min 5 s" or "3 h 7 min".
std::string duration_text(double seconds);

/// Says how far a run has come, and how long it has left. A terminal gets one line that is
/// rewritten; a log gets a line now and then. Wall times count from the start of the program.
class Progress {
 public:
  struct Goal {
    double time = 0;
    std::optional<std::int64_t> steps;
    std::optional<double> wall_seconds;
    double start_time = 0;
  };

  Progress(const Goal& goal, const Clock::Reading& reading, double wall_seconds, bool terminal);

  /// The text to print after a step, which is mostly none.
  std::string after_step(const Clock::Reading& reading, double step, double wall_seconds);

  /// The text that takes the line off a terminal.
  [[nodiscard]] std::string wipe() const;

 private:
  struct Moment {
    Clock::Reading reading;
    double wall_seconds = 0;
  };

  [[nodiscard]] double seconds_left(const Moment& now) const;

  Goal goal_;
  bool terminal_;
  Moment older_;  ///< the pace is measured from here, as the flow's recent pace predicts best
  Moment newer_;
  double next_line_;
};

}  // namespace slabflow
