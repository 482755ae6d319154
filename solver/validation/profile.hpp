#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mesh/grid.hpp"
#include "solver/case/expectation.hpp"

namespace slabflow {

/// Values at rising heights, or one value and no heights for a series. NaN marks a gap.
struct Profile {
  std::vector<double> z;
  std::vector<double> values;

  /// Linear between heights; beyond them the end values hold.
  [[nodiscard]] double at(double height) const;
};

/// The place of the greatest or least value that is not NaN; 0 if all are.
std::size_t place_of_extreme(std::span<const double> values, bool greatest);

/// The one number that `expectation` takes from `profile`, or NaN if there is none.
double reduce_over_height(Profile profile, const Expectation& expectation, const Grid& grid);

}  // namespace slabflow
