#pragma once

#include <cmath>

namespace slabflow {

/// When in a step the forcing is wanted: by the three stages, then just after the end for what the
/// next step starts from, and as a mean over the step.
namespace moment {
inline constexpr int start = 0;
inline constexpr int end = 1;
inline constexpr int middle = 2;
inline constexpr int after = 3;
inline constexpr int mean = 4;
inline constexpr int count = 5;
}  // namespace moment

/// Forcing is read this far inside a step's ends, so that a jump at an end falls between two steps
/// whether its formula has < or <=.
inline double hair_at(double time) {
  return 0x1p-46 * std::abs(time) + 1e-300;
}

struct StepSpan {
  double start = 0;
  double length = 0;
  double end = 0;  ///< start + length, but exactly the time that the clock will show

  /// For work that stays at one time, though its kernels may need a length.
  static StepSpan at(double time, double length = 0) { return {time, length, time}; }
};

}  // namespace slabflow
