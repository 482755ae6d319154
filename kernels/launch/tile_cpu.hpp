#pragma once

#include <algorithm>

#include "kernels/launch/slab.hpp"

/// A CPU's block: some rows of one level, and the level terms that go with them.
namespace slabflow::cpu {

struct Tile {
  int i;
  int count;  ///< of cells in a row
  int first_row;
  int end_row;

  Tile(const Layout& layout, const Tiling& tiling, int number)
      : i(number % tiling.across * tiling.width),
        count(std::min(tiling.width, layout.nx - i)),
        first_row(number / tiling.across * tiling.depth),
        end_row(std::min(first_row + tiling.depth, layout.ny)) {}

  [[nodiscard]] int rows() const { return end_row - first_row; }

  [[nodiscard]] Tile only_row(int j) const {
    Tile row = *this;
    row.first_row = j;
    row.end_row = j + 1;
    return row;
  }
};

template <class Real>
void store_some_images(Real* row, Layout layout, int begin, int end) {
  const auto mirror = [&](int from, int to) {
    for (int i = from; i < to; ++i) layout.for_images(i, [&](int by) { row[i + by] = row[i]; });
  };
  mirror(begin, std::min(end, layout.images));
  mirror(std::max(begin, layout.nx - layout.images), end);
}

/// Copies the tile's cells in one row to their periodic images.
template <class Real>
SLABFLOW_INLINE void store_images(Real* row, const Layout& layout, const Tile& tile) {
  if (tile.count == layout.nx) {
    layout.wrap_row(row);
  } else {
    store_some_images(row, layout, tile.i, tile.i + tile.count);
  }
}

/// The vector lanes share the integral.
template <class Real>
Hydrostatics<Real> hydrostatics_in_lanes(const Column<Real>& column, int k) {
  Hydrostatics<Real> faces{};
  for (int face = 0; face < hydrostatic_faces; ++face) {
    const double z = hydrostatic_height(column, k, face);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int point = 0; point < column.quadrature_points; ++point) {
      sum += hydrostatic_sample(column, z, point);
    }
    faces[face] = reference_state(column, z, sum);
  }
  return faces;
}

template <class Level>
[[gnu::noinline]] const Level& level_terms(const Slab<Level>& slab, int k, Level& own) {
  if (slab.options.strategy == Strategy::precompute) return slab.table[k];
  if (slab.options.strategy == Strategy::cooperative) {
    own.compute_plain(slab.column, k);
    own.compute_hydrostatic(slab.column, k, hydrostatics_in_lanes(slab.column, k));
  } else {
    own.compute_all(slab.column, k);
  }
  return own;
}

/// Calls `run(rows, level terms, k, part)` until each part has covered the tile on each level.
template <class Level, class Run>
void climb(const Slab<Level>& slab, const Tile& tile, Levels levels, int parts, const Run& run) {
  // A row is the CPU's thread: its lanes would all compute the same.
  const bool by_row = slab.options.strategy == Strategy::recompute;
  for (int k = levels.begin; k < levels.end; ++k) {
    for (int j = tile.first_row; j < tile.end_row; j += by_row ? 1 : tile.rows()) {
      Level own;
      const Level& level = level_terms(slab, k, own);
      for (int part = 0; part < parts; ++part)
        run(by_row ? tile.only_row(j) : tile, level, k, part);
    }
  }
}

}  // namespace slabflow::cpu
