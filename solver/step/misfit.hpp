#pragma once

#include <span>

#include "solver/case/function.hpp"

namespace slabflow {

/// A step reads a function at its start, middle and end, and so takes it for a parabola in time.
/// This is how far the function strays from that on any of the heights, where 1 is the most that a
/// step may leave out. Above `sharp_misfit` it stops looking. Infinite if a value is not finite.
double misfit(const Function& function, std::span<const double> heights, Interval times);

/// A smooth function's misfit grows slowly with the step. One that leaps to this has met a jump.
inline constexpr double sharp_misfit = 4;

}  // namespace slabflow
