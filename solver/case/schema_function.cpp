#include <fmt/core.h>

#include <cmath>

#include "solver/case/schema.hpp"
#include "solver/case/survey.hpp"

namespace slabflow {
namespace {

std::vector<double> read_axis(const Section& table, const char* key) {
  std::vector<double> nodes;
  const auto entry = table.find(key);
  if (!entry) return nodes;
  for (const Entry& item : entry->items()) {
    const double node = item.number(any_number);
    if (!nodes.empty() && node <= nodes.back()) {
      item.fail(fmt::format("must rise, but {} follows {}", node, nodes.back()));
    }
    nodes.push_back(node);
  }
  if (nodes.empty()) entry->fail("must not be empty");
  return nodes;
}

Function read_table(const Entry& entry, const Names& variables, Range range) {
  Names axes;
  for (const char* axis : {"z", "t"}) {
    if (contains(variables, axis)) axes.emplace_back(axis);
  }
  Names keys = axes;
  keys.emplace_back("value");
  const Section table = entry.section(keys);
  const std::vector<double> z = read_axis(table, "z");
  const std::vector<double> t = read_axis(table, "t");
  if (z.empty() && t.empty()) entry.fail("a table needs a list of " + joined(axes, " or "));

  const Entry value = table.need("value");
  if (z.empty() || t.empty())
    return Function::table(z, t, value.numbers(range, z.size() + t.size()));
  std::vector<double> values;
  for (const Entry& row : value.items(t.size())) {
    for (const double number : row.numbers(range, z.size())) values.push_back(number);
  }
  return Function::table(z, t, values);
}

void check_formula(const Entry& entry, const Function& function, Range range, const Case& setup) {
  const auto check = [&](double value, const Point& point) {
    if (range.holds(value)) return;
    entry.fail(fmt::format("must lie between {:g} and {:g}, but is {:g} at z = {:g}, t = {:g}{}",
                           range.low, range.high, value, point.z, point.t, range.advice));
  };
  const int intervals = function.varies_in_time() ? 16 : 0;
  for (int n = 0; n <= intervals; ++n) {
    const double t = std::lerp(setup.time.start, setup.time.end, n / 16.0);
    for (const Point& point : trial_points(function, setup.grid, t)) check(function(point), point);
  }
  if (!function.varies_in_time()) return;
  // A gap that is narrower than those intervals may never be met, but a wrong size is no accident.
  for (const double t : trial_times(function, setup)) {
    for (const Point& point : trial_points(function, setup.grid, t)) {
      if (const auto value = value_at(function, point)) check(*value, point);
    }
  }
}

}  // namespace

Function read_function(const Entry& entry, const Names& variables, Range range, const Case& setup) {
  if (entry.is(Node::Kind::table)) return read_table(entry, variables, range);
  if (entry.is(Node::Kind::list)) {
    entry.fail(fmt::format("a list needs its nodes: write {{ {} = [...], value = [...] }}",
                           contains(variables, "z") ? "z" : "t"));
  }
  if (!entry.is(Node::Kind::text) || !entry.uses_variables(variables)) return entry.number(range);

  Function function = Function::formula(entry.text(), entry.origin());
  check_formula(entry, function, range, setup);
  return function;
}

}  // namespace slabflow
