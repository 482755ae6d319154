#pragma once

#include <cmath>

/// Interval arithmetic. Sums and functions of a span are widened by their round-off, so that the
/// width over a very short span tells how noisy a formula is.
namespace slabflow {

/// All values from `low` to `high`. By default every value, which also stands for "perhaps none".
struct Interval {
  double low = -INFINITY;
  double high = INFINITY;

  /// Between two numbers in either order; everything if one is not a number.
  static Interval between(double a, double b) {
    if (std::isunordered(a, b)) return {};
    return a < b ? Interval{a, b} : Interval{b, a};
  }

  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] bool is_point() const { return low == high; }
  [[nodiscard]] bool holds(double value) const { return low <= value && value <= high; }
};

/// The smallest that holds both.
Interval hull(Interval a, Interval b);

Interval operator-(Interval a);
Interval operator+(Interval a, Interval b);
Interval operator-(Interval a, Interval b);
Interval operator*(Interval a, Interval b);
Interval operator/(Interval a, Interval b);
Interval power(Interval base, Interval exponent);

/// Truth values are 0, 1, or either.
Interval less(Interval a, Interval b);
Interval equal(Interval a, Interval b);
Interval truth(Interval a);

/// The ranges of kinds of function.
using Unary = double (*)(double);
using Binary = double (*)(double, double);
Interval of_monotonic(Unary f, Interval a);
Interval of_steps(Unary f, Interval a);  ///< monotonic, and free of round-off
Interval of_even(Unary f, Interval a);   ///< monotonic on each side of zero
Interval of_sine(Unary f, Interval a);   ///< with its extremes at multiples of pi / 2
Interval of_tangent(Unary f, Interval a);
Interval of_rising(Binary f, Interval a, Interval b);
Interval of_angle(Binary f, Interval y, Interval x);

}  // namespace slabflow
