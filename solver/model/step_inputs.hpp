#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "solver/case/case.hpp"

namespace slabflow {

struct StepSpan {
  double start = 0;
  double length = 0;
  double end = 0;  ///< start + length, but exactly the time that the clock will show

  /// When each Runge-Kutta stage evaluates its tendencies.
  [[nodiscard]] std::array<double, 3> stage_times() const {
    return {start, end, (start + end) / 2};
  }

  /// For work that stays at one time, though its kernels may need a length.
  static StepSpan at(double time, double length = 0) { return {time, length, time}; }
};

inline constexpr std::size_t stage_count = 3;

/// The numbers that the host gives the kernels for one step, in one block: the step's length, then
/// each stage's wall amounts, then each stage's forcing profiles.
class StepInputs {
 public:
  StepInputs(const Case& setup, const std::vector<double>& offsets);

  [[nodiscard]] std::size_t size() const { return profiles_at(stage_count); }

  /// Only this many, from the start, differ from step to step.
  [[nodiscard]] std::size_t changing() const { return changing_; }

  /// Where the amounts of the floor (0) or lid (1) begin, by field number.
  [[nodiscard]] std::size_t wall_at(std::size_t stage, std::size_t wall) const {
    return 1 + (2 * stage + wall) * fields_;
  }

  [[nodiscard]] std::size_t profiles_at(std::size_t stage) const {
    return wall_at(stage_count, 0) + stage * profile_values_;
  }

  [[nodiscard]] bool profiles_change() const { return changing_ == size(); }

  /// Fills `values`, which holds at least the changing ones.
  void write(std::span<double> values, const StepSpan& span) const;

 private:
  /// Adds a function, less an offset, to one value or to a profile.
  struct Entry {
    Function function;
    double offset = 0;
    std::size_t first = 0;
    std::size_t stage_stride = 0;
    bool is_profile = false;
  };

  void include(const Entry& entry);
  void add(const Entry& entry, std::span<double> values, const StepSpan& span) const;

  std::size_t fields_;
  std::vector<double> heights_;
  std::size_t profile_values_;
  std::size_t changing_ = 1;
  std::vector<double> constant_part_;
  std::vector<Entry> varying_;
};

}  // namespace slabflow
