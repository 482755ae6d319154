#pragma once

#include "kernels/launch/passes_cpu.hpp"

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
  // Copies, so that the compiler knows that no store changes them. They are not const: GCC would
  // keep them in memory, and not vectorise.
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

/// For a kernel without passes, whose rows the compiler vectorises.
template <class Kernel, class Level>
void run_rows(const Kernel& kernel, const Slab<Level>& slab, const Tile& tile, Levels levels) {
  const bool wants_rates = Kernel::has_rates && slab.peaks != nullptr;
  Rates<typename Kernel::Real> peak;
  climb(slab, tile, levels, kernel.parts(),
        [&](const Tile& rows, const Level& level, int k, int part) {
          for (int j = rows.first_row; j < rows.end_row; ++j) {
            const Cell first = slab.layout.cell(tile.i, j, k);
            peak.include(wants_rates
                             ? run_row<Kernel::has_rates>(kernel, level, first, tile.count, part)
                             : run_row<false>(kernel, level, first, tile.count, part));
            for (int n = 0; n < Kernel::outputs; ++n) {
              if (kernel.writes(n))
                store_images(kernel.output(n, part) + (first.index - first.i), slab.layout, tile);
            }
          }
        });
  if (wants_rates) slab.peaks->raise(peak);
}

}  // namespace cpu

template <class Kernel>
void launch(const Kernel& kernel, const Slab<typename Kernel::Level>& slab) {
  const Tiling tiling(slab);
#pragma omp parallel for collapse(2) schedule(static)
  for (int stack = 0; stack < tiling.stacks; ++stack) {
    for (int number = 0; number < tiling.per_level; ++number) {
      const cpu::Tile tile(slab.layout, tiling, number);
      if constexpr (Kernel::passes > 0) {
        cpu::run_passes(kernel, slab, tile, stack_of(slab, stack));
      } else {
        cpu::run_rows(kernel, slab, tile, stack_of(slab, stack));
      }
    }
  }
}

/// These kernels only stream through memory, which they do best level by level.
template <class Kernel>
void launch_with_table(const Kernel& kernel, Slab<typename Kernel::Level> slab) {
  slab.options.strategy = Strategy::precompute;
  slab.options.climb = 1;
  launch(kernel, slab);
}

}  // namespace slabflow
