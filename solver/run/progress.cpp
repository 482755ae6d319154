#include "solver/run/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace slabflow {

std::string duration_text(double seconds) {
  constexpr double year = 365 * 86400;
  if (!(seconds < year)) return "over a year";
  if (seconds < 59.5) return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 1 : 0);
  const auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

Progress::Progress(const Goal& goal, const Clock::Reading& reading, double wall_seconds,
                   bool terminal)
    : goal_(goal),
      terminal_(terminal),
      older_{reading, wall_seconds},
      newer_(older_),
      next_line_(wall_seconds + (terminal ? 0.25 : 2)) {}

std::string Progress::after_step(const Clock::Reading& reading, double step, double wall_seconds) {
  if (wall_seconds < next_line_) return {};
  // A log's lines thin out, so that a week fills a thousand of them.
  next_line_ = wall_seconds + (terminal_ ? 0.25 : std::clamp(wall_seconds / 4, 5.0, 600.0));

  const Moment now{reading, wall_seconds};
  const double share = (reading.time - goal_.start_time) / (goal_.time - goal_.start_time);
  const auto line = fmt::format("{:3.0f}%  time {:.6g} of {:.6g}  step {}  dt {:.3g}  {} left",
                                std::floor(100 * share), reading.time, goal_.time, reading.steps,
                                step, duration_text(seconds_left(now)));
  if (wall_seconds - newer_.wall_seconds > std::max(2.0, wall_seconds / 10)) {
    older_ = newer_;
    newer_ = now;
  }
  return terminal_ ? wipe() + line : line + "\n";
}

std::string Progress::wipe() const {
  return terminal_ ? "\r\033[K" : "";
}

double Progress::seconds_left(const Moment& now) const {
  const double spent = now.wall_seconds - older_.wall_seconds;
  double left = spent * (goal_.time - now.reading.time) / (now.reading.time - older_.reading.time);
  if (goal_.steps) {
    left = std::min(left, spent * static_cast<double>(*goal_.steps - now.reading.steps) /
                              static_cast<double>(now.reading.steps - older_.reading.steps));
  }
  if (goal_.wall_seconds) left = std::min(left, *goal_.wall_seconds - now.wall_seconds);
  return std::max(left, 0.0);
}

}  // namespace slabflow
