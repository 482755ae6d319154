#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "solver/case/interval.hpp"

namespace mu {
class Parser;
}

namespace slabflow {

/// An arithmetic expression of named variables. Not for two threads at once.
class Formula {
 public:
  /// Throws InputError, starting with `origin`, if `text` is not one expression.
  Formula(const std::string& text, const std::string& origin);
  ~Formula();
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;

  /// The names that it uses, in the order in which it takes their values.
  [[nodiscard]] const std::vector<std::string>& variables() const { return variables_; }

  double operator()(std::span<const double> values = {});

  /// Bounds on its value while the variables stay in these ranges; perhaps wider than need be.
  [[nodiscard]] Interval bounds(std::span<const Interval> ranges) const;

  /// Whether formulas keep `name` for a function or a constant.
  static bool reserves(const std::string& name);

 private:
  std::unique_ptr<mu::Parser> parser_;
  std::vector<std::string> variables_;
  std::vector<double> values_;  ///< the parser holds their addresses
};

}  // namespace slabflow
