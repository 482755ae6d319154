#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "solver/case/case.hpp"
#include "solver/model/step_span.hpp"

namespace slabflow {

/// The numbers that the host gives the kernels for one step, in one block: the lengths, the
/// scalars' floors, each moment's values at the walls, and each moment's forcing profiles.
class StepInputs {
 public:
  /// `initial_means` is [field][level].
  StepInputs(const Case& setup, const std::vector<double>& offsets,
             const std::vector<double>& initial_means);

  [[nodiscard]] std::size_t size() const { return profiles_at(moment::count); }

  /// Only this many, from the start, differ from step to step.
  [[nodiscard]] std::size_t changing() const { return changing_; }

  /// A Stage's two numbers, for each stage and for the limited scalars' substeps.
  static constexpr std::size_t step_at(std::size_t stage = 0) { return 2 * stage; }
  static constexpr std::size_t substep_at(bool last) { return last ? 8 : 6; }
  /// By field number. `write` leaves them to its caller.
  static constexpr std::size_t floors_at = 10;

  /// Where the amounts of the floor (0) or lid (1) begin, by field number.
  [[nodiscard]] std::size_t wall_at(std::size_t when, std::size_t wall) const {
    return floors_at + (1 + 4 * when + wall) * fields_;
  }

  /// Likewise the gradients in the air that subsidence brings in through a wall.
  [[nodiscard]] std::size_t inflow_at(std::size_t when, std::size_t wall) const {
    return wall_at(when, 2 + wall);
  }

  [[nodiscard]] std::size_t profiles_at(std::size_t when) const {
    return wall_at(moment::count, 0) + when * profile_values_;
  }

  [[nodiscard]] bool profiles_change() const { return changing_ == size(); }

  /// Fills `values`, which holds at least the changing ones.
  void write(std::span<double> values, const StepSpan& span) const;

  /// Any one of them, given those that `write` filled.
  [[nodiscard]] double read(std::span<const double> values, std::size_t at) const {
    return at < values.size() ? values[at] : constant_part_[at];
  }

 private:
  /// Adds a function, less an offset, to one value or to a profile.
  struct Entry {
    Function function;
    double offset = 0;
    std::size_t first = 0;
    bool is_profile = false;
  };

  void include_walls(const Case& setup, int field, double offset, std::span<const double> means);
  void include(const Entry& entry);
  void add(const Entry& entry, std::span<double> values, const StepSpan& span) const;

  std::size_t fields_;
  std::vector<double> heights_;
  std::size_t profile_values_;
  int substeps_;
  std::size_t changing_;
  std::vector<double> constant_part_;
  std::vector<Entry> varying_;
};

}  // namespace slabflow
