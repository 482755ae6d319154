#include "solver/case/interval.hpp"

#include <algorithm>
#include <functional>
#include <numbers>

namespace slabflow {
namespace {

using std::numbers::pi;

/// For a function whose extremes lie in the corners.
template <class Operation>
Interval of_corners(const Operation& f, Interval a, Interval b) {
  return hull(Interval::between(f(a.low, b.low), f(a.low, b.high)),
              Interval::between(f(a.high, b.low), f(a.high, b.high)));
}

Interval with_round_off(Interval a) {
  constexpr double half_place = 0x1p-53 * (1 + 0x1p-52);
  return Interval::between(a.low - half_place * std::abs(a.low),
                           a.high + half_place * std::abs(a.high));
}

Interval including(Interval a, double value) {
  return hull(a, Interval::between(value, value));
}

}  // namespace

Interval hull(Interval a, Interval b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Interval operator-(Interval a) {
  return {-a.high, -a.low};
}

Interval operator+(Interval a, Interval b) {
  const Interval sum = Interval::between(a.low + b.low, a.high + b.high);
  return a.is_point() && b.is_point() ? sum : with_round_off(sum);
}

Interval operator-(Interval a, Interval b) {
  return a + -b;
}

Interval operator*(Interval a, Interval b) {
  return of_corners(std::multiplies{}, a, b);
}

Interval operator/(Interval a, Interval b) {
  return b.holds(0) ? Interval{} : of_corners(std::divides{}, a, b);
}

Interval power(Interval base, Interval exponent) {
  const auto raise = [](double a, double b) { return std::pow(a, b); };
  const Interval corners = of_corners(raise, base, exponent);
  if (base.low >= 0) return corners;
  if (!exponent.is_point()) return {};
  if (!base.holds(0)) return corners;
  return exponent.low < 0 ? Interval{} : including(corners, raise(0, exponent.low));
}

Interval less(Interval a, Interval b) {
  return {a.high < b.low ? 1.0 : 0.0, a.low < b.high ? 1.0 : 0.0};
}

Interval equal(Interval a, Interval b) {
  const bool apart = a.high < b.low || b.high < a.low;
  return {!apart && a.is_point() && b.is_point() ? 1.0 : 0.0, apart ? 0.0 : 1.0};
}

Interval truth(Interval a) {
  return Interval{1, 1} - equal(a, {0, 0});
}

Interval of_monotonic(Unary f, Interval a) {
  const Interval range = of_steps(f, a);
  return a.is_point() ? range : with_round_off(range);
}

Interval of_steps(Unary f, Interval a) {
  return Interval::between(f(a.low), f(a.high));
}

Interval of_even(Unary f, Interval a) {
  return a.holds(0) ? including(of_monotonic(f, a), f(0)) : of_monotonic(f, a);
}

Interval of_sine(Unary f, Interval a) {
  if (!(a.width() < 2 * pi)) return {-1, 1};
  Interval range = of_monotonic(f, a);
  const double first = std::ceil(a.low / (pi / 2));
  for (int quarter = 0; quarter < 4; ++quarter) {
    const double angle = (first + quarter) * (pi / 2);
    if (a.holds(angle)) range = including(range, f(angle));
  }
  return range;
}

Interval of_tangent(Unary f, Interval a) {
  return a.width() < pi && f(a.low) <= f(a.high) ? of_monotonic(f, a) : Interval{};
}

Interval of_rising(Binary f, Interval a, Interval b) {
  return {f(a.low, b.low), f(a.high, b.high)};
}

Interval of_angle(Binary f, Interval y, Interval x) {
  const bool meets_cut = y.holds(0) && x.low <= 0 && !(y.is_point() && x.is_point());
  return meets_cut ? Interval{-pi, pi} : of_corners(f, y, x);
}

}  // namespace slabflow
