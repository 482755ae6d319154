#pragma once

#include <algorithm>

#include "kernels/launch/slab.hpp"

/// On a CPU a block is a tile, and each of its rows is a vectorised loop.
namespace slabflow {
namespace cpu {

/// Apart from the loop, because OpenMP would give the loop's own aggregates a copy per lane in
/// memory, and that stops the vectoriser.
template <bool WantsRates, class Kernel, class Real>
SLABFLOW_INLINE void run_cell(const Kernel& kernel, const typename Kernel::Level& level, Cell cell,
                              int offset, int part, Real& advection, Real& diffusion,
                              Real& frequency) {
  cell.index += offset;
  cell.i += offset;
  auto result = kernel(cell, level, part, WantsRates);
  if constexpr (WantsRates) {
    advection = larger(advection, result.rates.advection);
    diffusion = larger(diffusion, result.rates.diffusion);
    frequency = larger(frequency, result.rates.frequency_squared);
  }
#pragma GCC unroll 8
  for (int n = 0; n < Kernel::outputs; ++n) {
    if (kernel.writes(n)) kernel.output(n, part)[cell.index] = result.values[n];
  }
}

template <bool WantsRates, class Kernel>
[[gnu::noinline, gnu::flatten]] auto run_row(const Kernel& shared_kernel,
                                             const typename Kernel::Level& shared_level,
                                             const Cell& shared_first, int count, int part) {
  // Copies, so that the compiler knows that no store changes them. Here and in the physics, a
  // struct that is copied is not const: GCC would keep it in memory, and not vectorise.
  Kernel kernel = shared_kernel;
  auto level = shared_level;
  Cell first = shared_first;
  first.staged = {};  // so that the compiler knows that too
  typename Kernel::Real advection = 0;
  typename Kernel::Real diffusion = 0;
  typename Kernel::Real frequency = 0;
#pragma omp simd reduction(max : advection, diffusion, frequency)
  for (int offset = 0; offset < count; ++offset) {
    run_cell<WantsRates>(kernel, level, first, offset, part, advection, diffusion, frequency);
  }
  return Rates<typename Kernel::Real>{advection, diffusion, frequency};
}

template <class Kernel>
void store_images(const Kernel& kernel, const Layout& layout, const Cell& first, int count,
                  int part) {
  const int end = first.i + count;
  for (int n = 0; n < Kernel::outputs; ++n) {
    if (!kernel.writes(n)) continue;
    auto* row = kernel.output(n, part) + (first.index - first.i);
    if (count == layout.nx) {
      layout.wrap_row(row);
      continue;
    }
    const auto mirror = [&](int from, int to) {
      for (int i = from; i < to; ++i) layout.for_images(i, [&](int by) { row[i + by] = row[i]; });
    };
    mirror(first.i, std::min(end, layout.images));
    mirror(std::max(first.i, layout.nx - layout.images), end);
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

template <class Kernel, class Level>
void run_tile(const Kernel& kernel, const Slab<Level>& slab, const Tiling& tiling, int tile,
              int stack) {
  const int i = tile % tiling.across * tiling.width;
  const int count = std::min(tiling.width, slab.layout.nx - i);
  const int first_row = tile / tiling.across * tiling.depth;
  const int end_row = std::min(first_row + tiling.depth, slab.layout.ny);
  const bool wants_rates = Kernel::has_rates && slab.peaks != nullptr;
  const Levels levels = stack_of(slab, stack);
  Rates<typename Kernel::Real> peak;
  Level own{};
  for (int k = levels.begin; k < levels.end; ++k) {
    const Level* level = nullptr;
    for (int j = first_row; j < end_row; ++j) {
      // A row is the CPU's thread: its lanes would all compute the same.
      if (j == first_row || slab.options.strategy == Strategy::recompute) {
        level = &level_terms(slab, k, own);
      }
      const Cell first = slab.layout.cell(i, j, k);
      for (int part = 0; part < kernel.parts(); ++part) {
        peak.include(wants_rates ? run_row<Kernel::has_rates>(kernel, *level, first, count, part)
                                 : run_row<false>(kernel, *level, first, count, part));
        store_images(kernel, slab.layout, first, count, part);
      }
    }
  }
  if (wants_rates) slab.peaks->raise(peak);
}

}  // namespace cpu

template <class Kernel>
void launch(const Kernel& kernel, const Slab<typename Kernel::Level>& slab) {
  const Tiling tiling(slab);
#pragma omp parallel for collapse(2) schedule(static)
  for (int stack = 0; stack < tiling.stacks; ++stack) {
    for (int tile = 0; tile < tiling.per_level; ++tile) {
      cpu::run_tile(kernel, slab, tiling, tile, stack);
    }
  }
}

template <class Kernel>
void launch_with_table(const Kernel& kernel, Slab<typename Kernel::Level> slab) {
  slab.options.strategy = Strategy::precompute;
  launch(kernel, slab);
}

}  // namespace slabflow
