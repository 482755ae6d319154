#include "solver/run/clock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <stdexcept>

namespace slabflow {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

double round_off(double time) {
  return 4 * std::numeric_limits<double>::epsilon() * time;
}

bool same_time(double a, double b) {
  return std::abs(a - b) <= round_off(a);
}

/// `count * interval`, or the short decimal next to it: 0.3 rather than 0.30000000000000004.
double multiple(double count, double interval) {
  const double product = count * interval;
  const double decimal = std::strtod(fmt::format("{:.11e}", product).c_str(), nullptr);
  return same_time(product, decimal) ? decimal : product;
}

double first_multiple_after(double time, double interval) {
  const double count = std::round(time / interval);
  const double nearest = multiple(count, interval);
  return nearest > time ? nearest : multiple(count + 1, interval);
}

template <class Output>
std::optional<double> interval_of(const std::optional<Output>& output) {
  return output ? std::optional(output->every) : std::nullopt;
}

}  // namespace

double due_time(double time, double interval, std::int64_t count) {
  const double first = std::round(first_multiple_after(time, interval) / interval);
  return multiple(first + static_cast<double>(count - 1), interval);
}

Clock::Clock(const Case& setup) : Clock(setup, {0, setup.time.start, setup.time.start}) {}

Clock::Clock(const Case& setup, const Reading& reading)
    : intervals_{interval_of(setup.output.fields), interval_of(setup.output.slices),
                 interval_of(setup.output.statistics), setup.output.checkpoint_every},
      start_(setup.time.start),
      end_(setup.time.end),
      release_(setup.particles ? setup.particles->release : 0),
      reading_(reading) {
  double shortest = end_ - start_;
  for (const auto& interval : intervals_) shortest = std::min(shortest, interval.value_or(never));
  const double longest_step = setup.time.step.value_or(setup.time.max_step.value_or(never));
  merge_within_ = std::min(1e-4 * shortest, longest_step / 4);
  aim();
}

bool Clock::finished() const {
  return reading_.time >= end_ - round_off(end_);
}

bool Clock::past_the_end() const {
  return reading_.time > end_ + round_off(end_);
}

Clock::Due Clock::scheduled() const {
  Due due;
  for (int event = 0; event < event_count; ++event) due[event] = intervals_[event].has_value();
  return due;
}

void Clock::aim() {
  const double served = std::max(reading_.time, reading_.last_output_time + merge_within_);
  std::array<double, event_count> next{};
  std::ranges::transform(intervals_, next.begin(), [&](const auto& interval) {
    return interval ? first_multiple_after(served, *interval) : never;
  });
  target_ = std::ranges::min(next);
  if (served < release_ && release_ < target_ - merge_within_) target_ = release_;
  if (end_ <= target_ + merge_within_) {
    // Keeping the output time's last bit lets an extended run equal an unbroken one.
    if (!same_time(end_, target_)) target_ = end_;
    due_at_target_ = scheduled();
    return;
  }
  for (int event = 0; event < event_count; ++event) {
    due_at_target_[event] = next[event] <= target_ + merge_within_;
  }
}

Clock::Step Clock::next_step(double limit) const {
  const double now = reading_.time;
  if (!(now + limit > now + round_off(now))) {
    throw std::runtime_error(
        fmt::format("at time {} the step has shrunk to {}, too short to go on", now, limit));
  }
  const double left = target_ - now;
  const double slack = std::min(1e-9 * std::min(limit, left) + round_off(target_), limit / 8);
  if (std::abs(left - limit) <= slack) return {limit, target_};
  if (left < limit) return {left, target_};
  // A full step now would leave a sliver, whose pressure would spike.
  if (left < 2 * limit - slack) return {left / 2, now + left / 2};
  // Equal steps are counted rather than summed, so that round-off cannot pile up.
  for (const double origin : {0.0, start_}) {
    const double taken = std::round((now - origin) / limit);
    if (same_time(now, origin + taken * limit)) return {limit, origin + (taken + 1) * limit};
  }
  return {limit, now + limit};
}

Clock::Due Clock::take(const Step& step) {
  ++reading_.steps;
  reading_.time = step.arrival;
  if (step.arrival < target_) return {};
  const Due due = due_at_target_;
  reading_.last_output_time = target_;
  aim();
  return due;
}

}  // namespace slabflow
