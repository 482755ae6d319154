#include <fmt/core.h>

#include <algorithm>

#include "solver/case/schema.hpp"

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

/// At most `most` evenly spread cells out of `count`, the first and last among them.
std::vector<int> some_cells(int count, int most) {
  const int taken = std::min(count, most);
  std::vector<int> cells(taken);
  for (int n = 1; n < taken; ++n) cells[n] = n * (count - 1) / (taken - 1);
  return cells;
}

/// Few enough to take no time on any grid. The solver meets the others as it samples them.
std::vector<Point> trial_points(const Function& function, const Case& setup) {
  const Grid& grid = setup.grid;
  const int across = function.varies_horizontally() ? 5 : 1;
  const int times = function.varies_in_time() ? 17 : 1;
  std::vector<Point> points;
  for (int n = 0; n < times; ++n) {
    const double t = n == 0 ? 0 : setup.time.end * n / (times - 1);
    for (const int k : some_cells(grid.nz, 128)) {
      for (const int j : some_cells(grid.ny, across)) {
        for (const int i : some_cells(grid.nx, across)) {
          points.push_back({(i + 0.5) * grid.dx(), (j + 0.5) * grid.dy(), grid.z_centre(k), t});
        }
      }
    }
  }
  return points;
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
  for (const Point& point : trial_points(function, setup)) {
    if (range.holds(function(point))) continue;
    entry.fail(fmt::format("must lie between {:g} and {:g}, but is {:g} at z = {:g}, t = {:g}",
                           range.low, range.high, function(point), point.z, point.t));
  }
  return function;
}

}  // namespace slabflow
