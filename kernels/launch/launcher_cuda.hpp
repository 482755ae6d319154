#pragma once

#include <type_traits>

#include "kernels/launch/early_start_cuda.hpp"
#include "kernels/launch/staging_cuda.hpp"

/// On a GPU a block is a tile of threads, and a warp's threads touch consecutive x.
namespace slabflow {
namespace gpu {

/// The launch choices that are compiled into a kernel.
template <Strategy How, int Coarsen, Remainder Rest = Remainder::guard>
struct Shape {
  static constexpr Strategy strategy = How;
  static constexpr int coarsen = Coarsen;
  static constexpr Remainder remainder = Rest;
};

/// One thread's cells in a row, a block's width apart. All loads come before all stores, so they
/// can be in flight together. `Guarded` cells past the row's end repeat its last, unstored.
template <int Cells, bool Guarded, class Kernel, class Level, class Real>
__device__ __forceinline__ void run_cells(const Kernel& kernel, const Slab<Level>& slab,
                                          const Level& level, const Cell& first, int part,
                                          Rates<Real>& peak) {
  const Layout& layout = slab.layout;
  const bool wants_rates = Kernel::has_rates && slab.peaks != nullptr;
  const int width = static_cast<int>(blockDim.x);
  typename Kernel::Result results[Cells];
#pragma unroll
  for (int n = 0; n < Cells; ++n) {
    const int offset = Guarded && n > 0 ? smaller(n * width, layout.nx - 1 - first.i) : n * width;
    Cell cell = first;
    cell.i += offset;
    cell.index += offset;
    results[n] = kernel(cell, level, part, wants_rates);
    if (wants_rates) peak.include(results[n].rates);
  }
#pragma unroll
  for (int n = 0; n < Cells; ++n) {
    const int i = first.i + n * width;
    if (Guarded && n > 0 && i >= layout.nx) break;
    const auto store_at = [&](int index) {
#pragma unroll
      for (int output = 0; output < Kernel::outputs; ++output) {
        if (kernel.writes(output)) kernel.output(output, part)[index] = results[n].values[output];
      }
    };
    const int index = first.index + n * width;
    store_at(index);
    if (layout.has_images(i)) layout.for_images(i, [&](int shift) { store_at(index + shift); });
  }
}

/// Starts the next level's inputs on their way from memory. The stencil kernels have too few
/// resident warps to hide that wait.
template <int Cells, class Kernel>
__device__ __forceinline__ void prefetch_above(const Kernel& kernel, const Cell& cell) {
  Kernel::inputs(kernel, [&](const auto* field, int reach) {
#pragma unroll
    for (int n = 0; n < Cells; ++n) {
      const int index = cell.index + n * static_cast<int>(blockDim.x) + (reach + 1) * cell.plane;
      asm volatile("prefetch.global.L2 [%0];" ::"l"(field + index));
    }
  });
}

template <class Real>
__device__ void publish(Rates<Real> peak, Peaks& peaks) {
  for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
    peak.include({__shfl_down_sync(whole_warp, peak.advection, distance),
                  __shfl_down_sync(whole_warp, peak.diffusion, distance),
                  __shfl_down_sync(whole_warp, peak.frequency_squared, distance)});
  }
  if (thread_in_block() % warp_threads == 0) peaks.raise(peak);
}

template <class TheShape, class Kernel, class Level>
__device__ __forceinline__ void run_block(const Kernel& kernel, const Slab<Level>& slab,
                                          const Tiling& tiling, int tile, int stack) {
  constexpr int coarsen = TheShape::coarsen;
  const Layout& layout = slab.layout;
  const int width = static_cast<int>(blockDim.x);
  const int i = tile % tiling.across * tiling.width + static_cast<int>(threadIdx.x);
  const int j = tile / tiling.across * tiling.depth + static_cast<int>(threadIdx.y);
  const bool has_cells = i < layout.nx && j < layout.ny;
  const Levels levels = stack_of(slab, stack);
  Cell cell = layout.cell(i, j, levels.begin);
  Rates<typename Kernel::Real> peak;
  // Smaller fields never leave the L2 cache.
  const bool prefetches = layout.words() * sizeof(typename Kernel::Real) > (4 << 20);

#pragma unroll 1
  for (; cell.k < levels.end; ++cell.k, cell.index += layout.plane) {
    Level own;
    const Level& level = level_terms<TheShape::strategy>(slab, cell.k, own, [] {});
    if (!has_cells) continue;
    if (prefetches && cell.k + 1 < levels.end) prefetch_above<coarsen>(kernel, cell);
#pragma unroll 1
    for (int part = 0; part < kernel.parts(); ++part) {
      if constexpr (TheShape::remainder == Remainder::guard) {
        run_cells<coarsen, true>(kernel, slab, level, cell, part, peak);
      } else if (i + (coarsen - 1) * width < layout.nx) {
        run_cells<coarsen, false>(kernel, slab, level, cell, part, peak);
      } else {
#pragma unroll 1
        for (Cell rest = cell; rest.i < layout.nx; rest.i += width, rest.index += width) {
          run_cells<1, false>(kernel, slab, level, rest, part, peak);
        }
      }
    }
  }
  if (Kernel::has_rates && slab.peaks != nullptr) publish(peak, *slab.peaks);
}

template <class TheShape, class Kernel, int Threads, int MinBlocks = 1>
__global__ void __launch_bounds__(Threads, MinBlocks)
    slab_kernel(const __grid_constant__ Kernel kernel,
                const __grid_constant__ Slab<typename Kernel::Level> slab, const Tiling tiling) {
  wait_for_earlier_kernels();
  run_block<TheShape>(kernel, slab, tiling, static_cast<int>(blockIdx.x),
                      static_cast<int>(blockIdx.y));
}

/// The same for one cell a thread, from a staged tile.
template <Strategy How, class Kernel, int Threads>
__global__ void __launch_bounds__(Threads, 1)
    staged_slab_kernel(const __grid_constant__ Kernel kernel,
                       const __grid_constant__ Slab<typename Kernel::Level> slab,
                       const Tiling tiling) {
  using Level = typename Kernel::Level;
  const Layout& layout = slab.layout;
  const int first_i = static_cast<int>(blockIdx.x) % tiling.across * tiling.width;
  const int first_j = static_cast<int>(blockIdx.x) / tiling.across * tiling.depth;
  const Levels levels = stack_of(slab, static_cast<int>(blockIdx.y));
  wait_for_earlier_kernels();
  const StagedTile<Kernel> tile(kernel, layout, slab.options.block, first_i, first_j, levels.begin);
  const Kernel reader = tile.reader();
  Cell cell = layout.cell(first_i + static_cast<int>(threadIdx.x),
                          first_j + static_cast<int>(threadIdx.y), levels.begin);
  const bool has_cell = cell.i < layout.nx && cell.j < layout.ny;
  Rates<typename Kernel::Real> peak;
  constexpr bool from_table = How == Strategy::precompute;
  const auto fetch_for = [&](int k) {
    if (from_table) fetch_row(slab.table, k, slab.options.block);
    if (has_cell) tile.fetch_points(cell.index + (k - cell.k) * layout.plane, k);
  };
  fetch_for(cell.k);

#pragma unroll 1
  for (; cell.k < levels.end; ++cell.k, cell.index += layout.plane) {
    Level own;
    const Level& level = from_table ? shared_place<Level>(cell.k)
                                    : level_terms<How>(slab, cell.k, own, [&] { tile.wait(); });
    if (!ends_with_barrier(How)) {
      tile.wait();
      __syncthreads();
    }
    if (cell.k + 1 < levels.end) {
      tile.fetch(cell.k + 2);
      fetch_for(cell.k + 1);
    }
    if (!has_cell) continue;
    cell.staged = tile.place(cell.k);
    run_cells<1, false>(reader, slab, level, cell, 0, peak);
  }
  if (Kernel::has_rates && slab.peaks != nullptr) publish(peak, *slab.peaks);
}

template <class Kernel, class Level>
void start(void (*entry)(Kernel, Slab<Level>, Tiling), const Kernel& kernel,
           const Slab<Level>& slab, std::size_t shared_bytes = 0) {
  const Tiling tiling(slab);
  const dim3 blocks(tiling.per_level, tiling.stacks);
  const dim3 threads(slab.options.block.x, slab.options.block.y);
  start_early(entry, blocks, threads, shared_bytes, kernel, slab, tiling);
}

/// Computing level terms in double precision needs all the registers that the largest block allows.
template <Strategy How, class Kernel>
inline constexpr int resident_threads =
    How == Strategy::precompute || sizeof(typename Kernel::Real) == 4 ? Kernel::resident_threads
                                                                      : max_block_threads;

/// Returns false if it would not pay, or this GPU has too little shared memory.
template <Strategy How, class Kernel>
bool start_staged(const Kernel& kernel, const Slab<typename Kernel::Level>& slab) {
  const Block block = slab.options.block;
  const auto bytes = static_cast<int>(StagedTile<Kernel>::bytes(block));
  constexpr int for_level_terms = 4096;
  int limit = 0;
  check(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                               device().cuda_device()));
  if (!StagedTile<Kernel>::suits(slab.options) || bytes + for_level_terms > limit) return false;
  const auto entry = staged_slab_kernel<How, Kernel, resident_threads<How, Kernel>>;
  check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             limit - for_level_terms));
  start(entry, kernel, slab, bytes);
  return true;
}

/// Calls `run` with the one of `Values` that equals `value`, as a compile-time constant.
template <auto... Values, class Value, class Run>
void as_constant(Value value, const Run& run) {
  if (!((value == Values && (run(std::integral_constant<Value, Values>{}), true)) || ...)) {
    throw std::logic_error("a launch option has no compiled kernel");
  }
}

template <class Run>
void with_shape(const LaunchOptions& options, const Run& run) {
  using enum Strategy;
  as_constant<recompute, shared, cooperative, precompute>(options.strategy, [&](auto strategy) {
    as_constant<1, 2, 4>(options.coarsen, [&](auto coarsen) {
      run(Shape<decltype(strategy)::value, decltype(coarsen)::value>{});
    });
  });
}

}  // namespace gpu

template <class Kernel>
void launch(const Kernel& kernel, const Slab<typename Kernel::Level>& slab) {
  gpu::with_shape(slab.options, [&](auto shape) {
    using Shape = decltype(shape);
    if constexpr (Shape::coarsen == 1 && Kernel::stencil_inputs > 0) {
      if (gpu::start_staged<Shape::strategy>(kernel, slab)) return;
    }
    // A kernel's own limit suits one cell a thread, and the staged form if it has one.
    constexpr bool own_limit = Shape::coarsen == 1 && Kernel::stencil_inputs == 0;
    constexpr int threads =
        own_limit ? gpu::resident_threads<Shape::strategy, Kernel> : max_block_threads;
    gpu::start(gpu::slab_kernel<Shape, Kernel, threads>, kernel, slab);
  });
}

/// These kernels only stream through memory, which low stacks of two cells a thread do best.
template <class Kernel>
void launch_with_table(const Kernel& kernel, Slab<typename Kernel::Level> slab) {
  using Streaming = gpu::Shape<Strategy::precompute, 2>;
  slab.options.coarsen = Streaming::coarsen;
  slab.options.climb = 2;
  gpu::start(gpu::slab_kernel<Streaming, Kernel, Kernel::resident_threads>, kernel, slab);
}

}  // namespace slabflow
