#pragma once

#include "kernels/launch/slab.hpp"

/// The four ways for a GPU block to get its level terms. Every thread of the block must call.
namespace slabflow::gpu {

inline constexpr unsigned whole_warp = 0xffffffff;
inline constexpr int max_block_warps = max_block_threads / warp_threads;

__device__ inline int thread_in_block() {
  return static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
}

/// The sum over a warp, in its first lane.
__device__ inline double warp_sum(double value) {
  for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(whole_warp, value, distance);
  }
  return value;
}

/// Two places in turn, so that filling one needs no barrier against readers of the other.
template <class Level>
__device__ __forceinline__ Level& shared_place(int k) {
  __shared__ Level places[2];
  return places[k & 1];
}

template <class Level>
__device__ __forceinline__ void compute_together(Level& level,
                                                 const Column<typename Level::Real>& column,
                                                 int k) {
  __shared__ double sums[hydrostatic_faces][max_block_warps];
  __shared__ Hydrostatics<typename Level::Real> faces;
  const int thread = thread_in_block();
  const int threads = static_cast<int>(blockDim.x * blockDim.y);
  const int lane = thread % warp_threads;
  const int warp = thread / warp_threads;
  const int warps = threads / warp_threads;
  const int summing_warps = smaller(pieces(column.quadrature_points, warp_threads), warps);

  if (warp < summing_warps) {
    for (int face = 0; face < hydrostatic_faces; ++face) {
      const double z = hydrostatic_height(column, k, face);
      const double sum = warp_sum(hydrostatic_sum(column, z, thread, threads));
      if (lane == 0) sums[face][warp] = sum;
    }
  }
  if (summing_warps > 1) __syncthreads();

  // Different terms go to different warps, since the lanes of one would take them in turn.
  if (warp == 0) {
    __syncwarp();
    if (lane < hydrostatic_faces) {
      double sum = 0;
      for (int n = 0; n < summing_warps; ++n) sum += sums[lane][n];
      faces[lane] = reference_state(column, hydrostatic_height(column, k, lane), sum);
    }
    __syncwarp();
    if (lane == 0) level.compute_hydrostatic(column, k, faces);
  }
  const int helpers = larger(warps - 1, 1);
  const int helper = warps - 1 - warp;
  if (lane == 0 && helper < helpers) level.compute_plain(column, k, helper, helpers);
}

constexpr bool ends_with_barrier(Strategy strategy) {
  return strategy == Strategy::shared || strategy == Strategy::cooperative;
}

/// Other work that needs a barrier can share this one's, through `before_barrier`.
template <Strategy How, class Level, class Before>
__device__ __forceinline__ const Level& level_terms(const Slab<Level>& slab, int k, Level& own,
                                                    const Before& before_barrier) {
  if constexpr (How == Strategy::precompute) {
    return slab.table[k];
  } else if constexpr (How == Strategy::recompute) {
    own.compute_all(slab.column, k);
    return own;
  } else {
    Level& level = shared_place<Level>(k);
    if constexpr (How == Strategy::cooperative) {
      compute_together(level, slab.column, k);
    } else if (thread_in_block() == 0) {
      level.compute_all(slab.column, k);
    }
    before_barrier();
    __syncthreads();
    return level;
  }
}

}  // namespace slabflow::gpu
