#include "solver/case/function.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <utility>

#include "mesh/errors.hpp"
#include "solver/case/formula.hpp"
#include "solver/case/interpolation.hpp"
#include "solver/case/text.hpp"

namespace slabflow {
namespace {

/// A formula whose variables are coordinates.
class PointFormula {
 public:
  PointFormula(const std::string& text, const std::string& origin) : formula_(text, origin) {
    const Names names{"x", "y", "z", "t"};
    constexpr std::array members{&Point::x, &Point::y, &Point::z, &Point::t};
    for (const std::string& name : formula_.variables()) {
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) {
        throw InputError(fmt::format("{}: unknown variable {}; {}", origin, cited(name),
                                     suggestion(name, names)));
      }
      coordinates_.push_back(members.at(found - names.begin()));
    }
  }

  double operator()(const Point& point) {
    std::array<double, 4> values{};
    for (std::size_t n = 0; n < coordinates_.size(); ++n) values[n] = point.*coordinates_[n];
    return formula_(std::span(values).first(coordinates_.size()));
  }

  [[nodiscard]] Interval bounds(const Point& from, const Point& to) const {
    std::array<Interval, 4> ranges{};
    for (std::size_t n = 0; n < coordinates_.size(); ++n) {
      ranges[n] = {from.*coordinates_[n], to.*coordinates_[n]};
    }
    return formula_.bounds(ranges);
  }

  [[nodiscard]] bool uses(const char* name) const { return contains(formula_.variables(), name); }

 private:
  Formula formula_;
  std::vector<double Point::*> coordinates_;
};

}  // namespace

/// A formula, or else a table. A number is a table without axes.
struct Function::Definition {
  std::unique_ptr<PointFormula> formula;
  std::string text;
  std::string origin;

  std::vector<double> z;
  std::vector<double> t;
  std::vector<double> values;

  [[nodiscard]] double look_up(const Point& point) const {
    return interpolate(t, point.t, [&](std::size_t row) {
      return interpolate(z, point.z, [&](std::size_t k) { return values[row * z.size() + k]; });
    });
  }

  [[nodiscard]] InputError not_finite(const Point& point) const {
    return InputError(fmt::format("{}: {} is not finite at x = {:g}, y = {:g}, z = {:g}, t = {:g}",
                                  origin, cited(text), point.x, point.y, point.z, point.t));
  }
};

Function::Function(double constant) {
  auto definition = std::make_shared<Definition>();
  definition->values = {constant};
  definition_ = std::move(definition);
}

Function Function::formula(const std::string& text, const std::string& origin) {
  auto definition = std::make_shared<Definition>();
  definition->formula = std::make_unique<PointFormula>(text, origin);
  definition->text = text;
  definition->origin = origin;
  Function function;
  function.definition_ = std::move(definition);
  return function;
}

Function Function::table(std::vector<double> z, std::vector<double> t, std::vector<double> values) {
  if (z.empty()) z = {0};
  if (values.size() != z.size() * std::max<std::size_t>(t.size(), 1)) {
    throw std::invalid_argument("a table needs one value for each height and time");
  }
  auto definition = std::make_shared<Definition>();
  definition->z = std::move(z);
  definition->t = std::move(t);
  definition->values = std::move(values);
  Function function;
  function.definition_ = std::move(definition);
  return function;
}

double Function::operator()(const Point& point) const {
  const double value = unchecked(point);
  if (!std::isfinite(value)) throw definition_->not_finite(point);
  return value;
}

double Function::unchecked(const Point& point) const {
  return definition_->formula ? (*definition_->formula)(point) : definition_->look_up(point);
}

Interval Function::bounds(double z, Interval t) const {
  if (definition_->formula) {
    return definition_->formula->bounds({.z = z, .t = t.low}, {.z = z, .t = t.high});
  }
  const auto at = [&](double time) { return definition_->look_up({.z = z, .t = time}); };
  Interval range = Interval::between(at(t.low), at(t.high));
  const std::span nodes = times();
  for (auto node = std::ranges::upper_bound(nodes, t.low); node != nodes.end() && *node < t.high;
       ++node) {
    range = hull(range, {at(*node), at(*node)});
  }
  return range;
}

std::span<const double> Function::times() const {
  return definition_->t;
}

void Function::sample(std::span<const double> x, std::span<const double> y,
                      std::span<const double> z, std::span<double> values) const {
  const std::size_t level = x.size() * y.size();
  if (!varies_horizontally()) {
    std::vector<double> profile(z.size());
    std::ranges::transform(z, profile.begin(), [&](double at) { return (*this)({.z = at}); });
#pragma omp parallel for
    for (std::size_t k = 0; k < z.size(); ++k) {
      std::ranges::fill(values.subspan(k * level, level), profile[k]);
    }
    return;
  }

  const auto point_of = [&](std::size_t row, std::size_t i) {
    return Point{.x = x[i], .y = y[row % y.size()], .z = z[row / y.size()]};
  };
  std::size_t first_fault = values.size();  // an exception cannot leave a parallel region
#pragma omp parallel reduction(min : first_fault)
  {
    PointFormula formula(definition_->text, definition_->origin);
#pragma omp for
    for (std::size_t row = 0; row < y.size() * z.size(); ++row) {
      for (std::size_t i = 0; i < x.size(); ++i) {
        const std::size_t n = row * x.size() + i;
        values[n] = formula(point_of(row, i));
        if (!std::isfinite(values[n])) first_fault = std::min(first_fault, n);
      }
    }
  }
  if (first_fault < values.size()) {
    throw definition_->not_finite(point_of(first_fault / x.size(), first_fault % x.size()));
  }
}

bool Function::varies_horizontally() const {
  const auto& formula = definition_->formula;
  return formula && (formula->uses("x") || formula->uses("y"));
}

bool Function::varies_vertically() const {
  return definition_->formula ? definition_->formula->uses("z") : definition_->z.size() > 1;
}

bool Function::varies_in_time() const {
  return definition_->formula ? definition_->formula->uses("t") : definition_->t.size() > 1;
}

}  // namespace slabflow
