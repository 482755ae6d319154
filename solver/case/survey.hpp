#pragma once

#include <optional>
#include <vector>

#include "solver/case/case.hpp"

// Looks at a function over a case's grid and times, at few enough points to be quick on any grid.
namespace slabflow {

/// Cell centres that are spread over the domain, with the lowest and the highest, at time `t`.
std::vector<Point> trial_points(const Function& function, const Grid& grid, double t = 0);

/// Empty where the function is not finite. The run reports that if it gets there.
std::optional<double> value_at(const Function& function, const Point& point);

/// Rising times from the start to the end of the run, close together where the function changes.
std::vector<double> trial_times(const Function& function, const Case& setup);

/// The least and the greatest value over the domain and the run.
Interval extremes_of(const Function& function, const Case& setup);

/// The one of those that is further from 0.
double peak_of(const Function& function, const Case& setup);

/// The mean over the domain at time `t`.
double mean_of(const Function& function, const Grid& grid, double t = 0);

}  // namespace slabflow
