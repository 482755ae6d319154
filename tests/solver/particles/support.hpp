#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "mesh/ranks.hpp"
#include "tests/support/trial.hpp"

namespace slabflow::test {

using Vector = std::array<double, 3>;
using Vectors = std::vector<Vector>;

inline Settings particles_at(const Vectors& positions) {
  std::string list;
  for (const Vector& at : positions) list += fmt::format("[{}],", fmt::join(at, ", "));
  return "particles.positions = [" + list + "]";
}

inline Values ids_of(const Particles::Points& points) {
  const auto own = points.values.at(0).as<std::int64_t>();
  return ranks::join(Values(own.begin(), own.end()));
}

/// Of all ranks' particles, by id. Fails if one is lost or doubled.
inline Vectors positions_of(Trial& trial) {
  const Particles::Points points = trial->particles()->points(Precision::float64);
  const Values ids = ids_of(points);
  const Values coordinates = ranks::join(points.positions.as<double>());
  Vectors positions(trial.setup().particles->count);
  std::vector<int> seen(positions.size());
  for (std::size_t n = 0; n < ids.size(); ++n) {
    const auto id = static_cast<std::size_t>(ids[n]);
    ++seen.at(id);
    positions[id] = {coordinates[3 * n], coordinates[3 * n + 1], coordinates[3 * n + 2]};
  }
  EXPECT_TRUE(seen == std::vector<int>(seen.size(), 1)) << "a particle is lost or doubled";
  return positions;
}

/// The shortest way from `b` to `a` in the periodic domain.
inline Vector separation(const Grid& grid, const Vector& a, const Vector& b) {
  return {std::remainder(a[0] - b[0], grid.length_x), std::remainder(a[1] - b[1], grid.length_y),
          a[2] - b[2]};
}

inline double largest_gap(const Grid& grid, const Vectors& these, const Vectors& those) {
  Values gaps;
  for (std::size_t n = 0; n < these.size(); ++n) {
    for (const double gap : separation(grid, these[n], those.at(n))) gaps.push_back(gap);
  }
  return largest(gaps);
}

}  // namespace slabflow::test
