#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/launch/slab.hpp"

#ifdef SLABFLOW_CUDA
#include "kernels/launch/early_start_cuda.hpp"
#include "kernels/launch/strategies_cuda.hpp"
#endif

/// Horizontal means and maxima, in double precision and in a fixed order.
namespace slabflow {

struct Mean {
  SLABFLOW_INLINE static double join(double a, double b) { return a + b; }
  SLABFLOW_INLINE static double finish(double total, double cells) { return total / cells; }
};

/// Of values that are not negative.
struct Largest {
  SLABFLOW_INLINE static double join(double a, double b) { return larger(a, b); }
  SLABFLOW_INLINE static double finish(double total, double /*cells*/) { return total; }
};

template <int Count>
using Samples = std::array<double, Count>;

/// A sampler may have `sequel(row, k)`, which is called as each result is stored.
template <class Sampler>
concept HasSequel = requires(const Sampler& sampler) { sampler.sequel(0, 0); };

/// Where the result for a part, a sample and a level goes: [part][sample][level].
struct ReductionShape {
  Layout layout;
  Levels levels;
  int parts = 1;
  int strips = 1;             ///< of rows, per level, each reduced by itself first
  double* partial = nullptr;  ///< [part][sample][own level][strip]
  double* result = nullptr;

  /// `row` counts parts and samples, and `level` counts from the first of `levels`.
  template <class Join, class Sampler>
  SLABFLOW_INLINE void store_level(const Sampler& sampler, int row, int level, double total) const {
    result[row * layout.nz + levels.begin + level] =
        Join::finish(total, static_cast<double>(layout.nx) * layout.ny);
    if constexpr (HasSequel<Sampler>) sampler.sequel(row, levels.begin + level);
  }
};

#ifdef SLABFLOW_CUDA
namespace gpu {

inline constexpr int reduction_width = 64;
inline constexpr int reduction_depth = 4;

template <class Join, int Count, class Sampler>
__global__ void __launch_bounds__(reduction_width* reduction_depth)
    reduce_strip(const __grid_constant__ Sampler sampler, const ReductionShape shape) {
  constexpr int warps = reduction_width * reduction_depth / warp_threads;
  __shared__ double of_warp[Count][warps];
  const int strip = static_cast<int>(blockIdx.x);
  const int level = static_cast<int>(blockIdx.y);
  const int part = static_cast<int>(blockIdx.z);
  const Levels rows = share_of(shape.layout.ny, strip, shape.strips);
  constexpr int in_flight = Count == 1 ? 8 : 1;  // a plain sum waits only for memory
  wait_for_earlier_kernels();
  Samples<Count> total{};
  const int nx = shape.layout.nx;
  int i = static_cast<int>(threadIdx.x);
  int j = rows.begin + static_cast<int>(threadIdx.y);
#pragma unroll 1
  while (i < nx && j < rows.end) {
    // A turn past the strip's end reads its last row again: a branch would keep the loads apart.
    std::array<Samples<Count>, in_flight> found;
    std::array<bool, in_flight> counts;
#pragma unroll
    for (int turn = 0; turn < in_flight; ++turn) {
      counts[turn] = j < rows.end;
      found[turn] =
          sampler(shape.layout.cell(i, smaller(j, rows.end - 1), shape.levels.begin + level), part);
      const bool ends_row = i + reduction_width >= nx;
      i = ends_row ? static_cast<int>(threadIdx.x) : i + reduction_width;
      j += ends_row ? reduction_depth : 0;
    }
#pragma unroll
    for (int turn = 0; turn < in_flight; ++turn) {
#pragma unroll
      for (int n = 0; n < Count; ++n)
        total[n] = Join::join(total[n], counts[turn] ? found[turn][n] : 0);
    }
  }
  const int thread = thread_in_block();
#pragma unroll
  for (int n = 0; n < Count; ++n) {
    for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
      total[n] = Join::join(total[n], __shfl_down_sync(whole_warp, total[n], distance));
    }
    if (thread % warp_threads == 0) of_warp[n][thread / warp_threads] = total[n];
  }
  __syncthreads();
  if (thread >= Count) return;
  double joined = 0;
  for (const double value : of_warp[thread]) joined = Join::join(joined, value);
  const int row = part * Count + thread;
  if (shape.strips == 1) {
    shape.store_level<Join>(sampler, row, level, joined);
  } else {
    shape.partial[(row * shape.levels.count() + level) * shape.strips + strip] = joined;
  }
}

}  // namespace gpu

template <class Join, int Count, class Sampler>
void reduce_strips(const Sampler& sampler, const ReductionShape& shape) {
  const dim3 blocks(shape.strips, shape.levels.count(), shape.parts);
  const dim3 threads(gpu::reduction_width, gpu::reduction_depth);
  gpu::start_early(gpu::reduce_strip<Join, Count, Sampler>, blocks, threads, 0, sampler, shape);
}

#else

template <class Join, int Count, class Sampler>
[[gnu::flatten]] Samples<Count> reduce_level(const Sampler& sampler, const Layout& layout, int k,
                                             int part) {
  // Independent totals, so that a simple sampler is not held up by each addition in turn.
  constexpr int lanes = Count == 1 ? 8 : 1;
  std::array<Samples<Count>, lanes> totals{};
  for (int j = 0; j < layout.ny; ++j) {
    const Cell first = layout.cell(0, j, k);
    const auto add = [&](int i, Samples<Count>& total) {
      Cell cell = first;
      cell.i = i;
      cell.index += i;
      const Samples<Count> found = sampler(cell, part);
      for (int n = 0; n < Count; ++n) total[n] = Join::join(total[n], found[n]);
    };
    const int whole = layout.nx / lanes * lanes;
    for (int i = 0; i < whole; i += lanes) {
      for (int lane = 0; lane < lanes; ++lane) add(i + lane, totals[lane]);
    }
    if constexpr (lanes > 1) {
      for (int i = whole; i < layout.nx; ++i) add(i, totals[0]);
    }
  }
  for (int lane = 1; lane < lanes; ++lane) totals[0][0] = Join::join(totals[0][0], totals[lane][0]);
  return totals[0];
}

template <class Join, int Count, class Sampler>
void reduce_strips(const Sampler& sampler, const ReductionShape& shape) {
  const int levels = shape.levels.count();
  // From the top, where the kernel before has left the cache.
#pragma omp parallel for collapse(2) schedule(static)
  for (int level = levels - 1; level >= 0; --level) {
    for (int part = 0; part < shape.parts; ++part) {
      const auto total =
          reduce_level<Join, Count>(sampler, shape.layout, shape.levels.begin + level, part);
      for (int n = 0; n < Count; ++n)
        shape.store_level<Join>(sampler, part * Count + n, level, total[n]);
    }
  }
}

#endif

template <class Join, class Sampler>
void join_strips(const Sampler& sampler, const ReductionShape& shape, int rows) {
  const int levels = shape.levels.count();
  for_each(
      "join_strips", std::int64_t{rows} * levels, SLABFLOW_LAMBDA(std::int64_t n) {
        double total = 0;
        for (int strip = 0; strip < shape.strips; ++strip) {
          total = Join::join(total, shape.partial[n * shape.strips + strip]);
        }
        shape.store_level<Join>(sampler, static_cast<int>(n) / levels, static_cast<int>(n) % levels,
                                total);
      });
}

/// Reduces what `sampler(cell, part)` returns, a Samples<Count>, over each level.
class LevelReduction {
 public:
  explicit LevelReduction(const Layout& layout) : layout_(layout) {}

  /// Queues the work. `result` is [part][sample][level] over the whole domain, in device memory.
  /// It allocates only when a call needs more room than all before it.
  template <class Join, int Count, class Sampler>
  void into(double* result, const Sampler& sampler, Levels levels, int parts = 1) {
    constexpr int blocks_to_fill_gpu = 4096;
    constexpr int least_cells = 4096;
    const int strips = on_gpu ? std::min({pieces(blocks_to_fill_gpu, layout_.levels.count()),
                                          pieces(layout_.nx * layout_.ny, least_cells), layout_.ny})
                              : 1;
    reserve(partial_, static_cast<std::size_t>(parts) * Count * levels.count() * strips);
    const ReductionShape shape{layout_, levels, parts, strips, partial_.data(), result};
    reduce_strips<Join, Count>(sampler, shape);
    if (strips > 1) join_strips<Join>(sampler, shape, parts * Count);
  }

  /// The same on the host, for this rank's levels. Nothing ever writes the others, which stay zero.
  template <class Join, int Count, class Sampler>
  std::vector<double> to_host(const Sampler& sampler, int parts = 1) {
    const std::size_t size = static_cast<std::size_t>(parts) * Count * layout_.nz;
    reserve(result_, size);
    into<Join, Count>(result_.data(), sampler, layout_.levels, parts);
    return download(result_.data(), size);
  }

 private:
  static void reserve(DeviceArray<double>& array, std::size_t size) {
    if (array.size() >= size) return;
    device().fence();
    array = DeviceArray<double>("level reduction", size);
  }

  Layout layout_;
  DeviceArray<double> partial_;
  DeviceArray<double> result_;
};

/// Samples each of a range of fields as it is stored.
template <class Real>
struct StoredValue {
  FieldRange<Real> fields;

  SLABFLOW_INLINE Samples<1> operator()(const Cell& cell, int part) const {
    return {fields[part][cell.index]};
  }
};

}  // namespace slabflow
