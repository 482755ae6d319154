#pragma once

#include <span>
#include <vector>

#include "solver/model/step_inputs.hpp"

/// Which value water and each tracer cannot fall below in a step. Transport makes no new minimum,
/// so that is its background, or else zero, unless it is lower already or something drains it.
/// Water never goes below zero: a drain takes what is there.
namespace slabflow {

inline constexpr double no_floor = -1e30;

/// Where a scalar's least value lies. They are numbers, so that a maximum finds the lowest.
namespace standing {
inline constexpr double on_background = 0;
inline constexpr double below_background = 1;
inline constexpr double negative = 2;
}  // namespace standing

/// What the walls and the forcing do to a scalar over one step.
struct Drains {
  std::vector<double> by_level;     ///< the most that they take from a cell
  bool prescribed = false;          ///< a tendency or a wall's flux takes, whatever is there
  double least_imposed = INFINITY;  ///< of the wall values and nudging targets
  bool nudged = false;
};

/// `values` is as `inputs` wrote it for the step.
Drains drains_of(const Case& setup, int field, const StepInputs& inputs,
                 std::span<const double> values);

double floor_of(const Drains& drains, double background, double standing, bool is_water);

}  // namespace slabflow
