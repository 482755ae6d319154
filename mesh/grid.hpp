#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace slabflow {

/// Levels `begin` up to, but not including, `end`.
struct Levels {
  int begin = 0;
  int end = 0;

  [[nodiscard]] constexpr int count() const { return end - begin; }
  [[nodiscard]] constexpr bool holds(int level) const { return begin <= level && level < end; }
};

/// The stack of levels that one of `ranks` ranks owns. Lower ranks take the odd levels.
constexpr Levels share_of(int levels, int rank, int ranks) {
  const auto start = [=](int r) { return r * (levels / ranks) + std::min(r, levels % ranks); };
  return {start(rank), start(rank + 1)};
}

/// The whole domain: uniform and periodic in x and y, stretched between two walls in z.
struct Grid {
  int nx = 1;
  int ny = 1;
  int nz = 1;
  double length_x = 1;
  double length_y = 1;
  std::vector<double> z_faces{0, 1};  ///< nz + 1 rising heights; the first is 0

  [[nodiscard]] double dx() const { return length_x / nx; }
  [[nodiscard]] double dy() const { return length_y / ny; }
  [[nodiscard]] double dz(int k) const { return z_faces[k + 1] - z_faces[k]; }
  [[nodiscard]] double z_centre(int k) const { return (z_faces[k] + z_faces[k + 1]) / 2; }
  [[nodiscard]] double height() const { return z_faces.back(); }
  [[nodiscard]] std::int64_t cells_per_level() const { return std::int64_t{nx} * ny; }
  [[nodiscard]] std::int64_t cells() const { return cells_per_level() * nz; }
};

}  // namespace slabflow
