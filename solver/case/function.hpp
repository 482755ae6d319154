#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "solver/case/interval.hpp"

namespace slabflow {

struct Point {
  double x = 0;
  double y = 0;
  double z = 0;
  double t = 0;
};

/// A value from a case file: a number, a formula of x, y, z and t, or a table in z and t.
/// Evaluating it throws InputError, naming where it was written, if the result is not finite.
class Function {
 public:
  Function(double constant = 0);  // NOLINT(google-explicit-constructor): a number is a function

  /// `origin` ("case.toml:12: initial.u") starts each error message.
  static Function formula(const std::string& text, const std::string& origin = "formula");

  /// Linear between nodes. `values` holds one row of heights per time; an empty axis is absent.
  static Function table(std::vector<double> z, std::vector<double> t, std::vector<double> values);

  /// Not for two threads at once.
  double operator()(const Point& point) const;

  /// The same, but a result that is not finite is returned.
  [[nodiscard]] double unchecked(const Point& point) const;

  /// Bounds on its values at one height, over a span of time. A formula's may be wider than need
  /// be, but close in on the value as the span shrinks.
  [[nodiscard]] Interval bounds(double z, Interval t) const;

  /// A table's nodes in time; otherwise none.
  [[nodiscard]] std::span<const double> times() const;

  /// Fills `values` (x fastest) on a lattice at time 0, on all cores.
  void sample(std::span<const double> x, std::span<const double> y, std::span<const double> z,
              std::span<double> values) const;

  [[nodiscard]] bool varies_horizontally() const;
  [[nodiscard]] bool varies_vertically() const;
  [[nodiscard]] bool varies_in_time() const;

 private:
  struct Definition;
  std::shared_ptr<const Definition> definition_;
};

}  // namespace slabflow
