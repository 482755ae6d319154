#include "solver/case/survey.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <queue>
#include <tuple>

namespace slabflow {
namespace {

/// At most `most` evenly spread cells out of `count`, the first and last among them.
std::vector<int> some_cells(int count, int most) {
  const int taken = std::min(count, most);
  std::vector<int> cells(taken);
  for (int n = 1; n < taken; ++n) cells[n] = n * (count - 1) / (taken - 1);
  return cells;
}

std::vector<int> some_levels(const Function& function, const Grid& grid) {
  return some_cells(grid.nz, function.varies_vertically() ? 128 : 1);
}

/// Halves the span of time in which a formula may do most, again and again. Its bounds give away a
/// burst, however short.
std::vector<double> cuts_where_it_changes(const Function& formula, const Grid& grid, Interval run) {
  constexpr std::size_t most_cuts = 400;
  constexpr double widest = 1e30;
  std::priority_queue<std::tuple<double, double, double>> spans;
  const auto add = [&](Interval span) {
    double width = 0;
    for (const int k : some_levels(formula, grid)) {
      width = std::max(width, std::fmin(formula.bounds(grid.z_centre(k), span).width(), widest));
    }
    if (width > 0) spans.emplace(width * span.width(), span.low, span.high);
  };
  std::vector<double> cuts;
  for (add(run); !spans.empty() && cuts.size() < most_cuts;) {
    const auto [doubt, from, to] = spans.top();
    spans.pop();
    const double middle = (from + to) / 2;
    if (middle <= from || middle >= to) continue;
    cuts.push_back(middle);
    add({from, middle});
    add({middle, to});
  }
  return cuts;
}

std::vector<Point> points_on_level(const Function& function, const Grid& grid, int k, double t) {
  const int across = function.varies_horizontally() ? 5 : 1;
  std::vector<Point> points;
  for (const int j : some_cells(grid.ny, across)) {
    for (const int i : some_cells(grid.nx, across)) {
      points.push_back({(i + 0.5) * grid.dx(), (j + 0.5) * grid.dy(), grid.z_centre(k), t});
    }
  }
  return points;
}

}  // namespace

std::vector<Point> trial_points(const Function& function, const Grid& grid, double t) {
  std::vector<Point> points;
  for (const int k : some_levels(function, grid)) {
    points.append_range(points_on_level(function, grid, k, t));
  }
  return points;
}

std::optional<double> value_at(const Function& function, const Point& point) {
  const double value = function.unchecked(point);
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::vector<double> trial_times(const Function& function, const Case& setup) {
  const Interval run{setup.time.start, setup.time.end};
  std::vector<double> times{run.low, run.high};
  if (!function.varies_in_time()) return times;
  if (function.times().empty()) {
    times.append_range(cuts_where_it_changes(function, setup.grid, run));
  } else {
    std::ranges::copy_if(function.times(), std::back_inserter(times),
                         [&](double t) { return run.low < t && t < run.high; });
  }
  std::ranges::sort(times);
  return times;
}

Interval extremes_of(const Function& function, const Case& setup) {
  std::optional<Interval> found;
  for (const double t : trial_times(function, setup)) {
    for (const Point& point : trial_points(function, setup.grid, t)) {
      if (const auto value = value_at(function, point)) {
        const Interval here{*value, *value};
        found = hull(found.value_or(here), here);
      }
    }
  }
  return found.value_or(Interval{0, 0});
}

double peak_of(const Function& function, const Case& setup) {
  const auto [least, most] = extremes_of(function, setup);
  return -least > most ? least : most;
}

double mean_of(const Function& function, const Grid& grid, double t) {
  double sum = 0;
  double weight = 0;
  for (const int k : some_levels(function, grid)) {
    for (const Point& point : points_on_level(function, grid, k, t)) {
      sum += grid.dz(k) * value_at(function, point).value_or(0);
      weight += grid.dz(k);
    }
  }
  return sum / weight;
}

}  // namespace slabflow
