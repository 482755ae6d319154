#pragma once

#include <cuda_pipeline_primitives.h>

#include "kernels/launch/strategies_cuda.hpp"

namespace slabflow::gpu {

/// A climbing block's copy, in shared memory, of its stencil inputs with a rim of one cell: three
/// levels to compute from, and a fourth on its way. The kernel then never waits for memory, and
/// finds the fields side by side, at distances that need no arithmetic.
template <class Kernel>
class StagedTile {
 public:
  using Real = typename Kernel::Real;

  static constexpr int slots = 4;
  static constexpr int rounds = 2;  ///< cells of a level that one thread copies
  static constexpr int stride = Kernel::stencil_inputs | 1;  ///< odd, against bank conflicts
  static constexpr int point_stride = Kernel::point_inputs == 0 ? 0 : Kernel::point_inputs | 1;

  SLABFLOW_INLINE static constexpr int area(Block block) { return (block.x + 2) * (block.y + 2); }

  static constexpr std::size_t bytes(Block block) {
    return sizeof(Real) * (slots * stride * area(block) + 2 * point_stride * block.x * block.y);
  }

  /// A thin block is mostly rim, and a low stack is mostly the wait for its first levels.
  static constexpr bool suits(const LaunchOptions& options) {
    const Block block = options.block;
    return area(block) <= rounds * block.x * block.y && options.climb >= 8;
  }

  /// For the tile whose first cell is (i, j). Starts to copy what level k needs.
  __device__ __forceinline__ StagedTile(const Kernel& kernel, const Layout& layout, Block block,
                                        int i, int j, int k)
      : kernel_(kernel), layout_(layout), block_(block) {
#pragma unroll
    for (int round = 0; round < rounds; ++round) {
      const int place = thread_in_block() + round * block.x * block.y;
      const int column = smaller(i - 1 + place % (block.x + 2), layout.nx);
      const int row = (j - 1 + place / (block.x + 2) + layout.ny) % layout.ny;
      sources_[round] = row * layout.pitch + column;
    }
    for (int level = k - 1; level <= k + 1; ++level) fetch(level);
  }

  /// The kernel, reading the copy.
  [[nodiscard]] __device__ __forceinline__ Kernel reader() const {
    Kernel copy = kernel_;
    int stencil = 0;
    int point = 0;
    Kernel::inputs(copy, [&](const Real*& values, int reach) {
      values = memory() + (reach > 0 ? stencil++ : point++);
    });
    return copy;
  }

  /// A barrier must follow before anyone reads.
  __device__ __forceinline__ static void wait() {
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }

  /// Overwrites level k - 4, so a barrier must have followed its last use.
  __device__ __forceinline__ void fetch(int k) const {
#pragma unroll
    for (int round = 0; round < rounds; ++round) {
      const int place = thread_in_block() + round * block_.x * block_.y;
      if (place >= area(block_)) continue;
      const int source = layout_.start_of(k) + sources_[round];
      Real* target = memory() + slot(k) + place * stride;
      Kernel::inputs(kernel_, [&](const Real* values, int reach) {
        if (reach > 0) __pipeline_memcpy_async(target++, values + source, sizeof(Real));
      });
    }
  }

  /// Starts to copy what this thread alone reads, in the cell at `index` on level k.
  __device__ __forceinline__ void fetch_points(int index, int k) const {
    Real* target = memory() + own_points(k);
    Kernel::inputs(kernel_, [&](const Real* values, int reach) {
      if (reach == 0) __pipeline_memcpy_async(target++, values + index, sizeof(Real));
    });
  }

  [[nodiscard]] __device__ __forceinline__ StagedPlace place(int k) const {
    const int pitch = (block_.x + 2) * stride;
    const int own = static_cast<int>((threadIdx.y + 1) * pitch + (threadIdx.x + 1) * stride);
    return {stride, pitch, {own + slot(k - 1), own + slot(k), own + slot(k + 1)}, own_points(k)};
  }

 private:
  __device__ __forceinline__ static Real* memory() {
    extern __shared__ double staged_words[];
    return reinterpret_cast<Real*>(staged_words);
  }

  [[nodiscard]] __device__ __forceinline__ int slot(int k) const {
    return (k & (slots - 1)) * area(block_) * stride;
  }

  [[nodiscard]] __device__ __forceinline__ int own_points(int k) const {
    return slots * stride * area(block_) +
           ((k & 1) * block_.x * block_.y + thread_in_block()) * point_stride;
  }

  const Kernel& kernel_;
  const Layout& layout_;
  Block block_;
  std::array<int, rounds> sources_{};
};

/// Starts to copy level k's row of the table into its place in shared memory.
template <class Level>
__device__ __forceinline__ void fetch_row(const Level* table, int k, Block block) {
  constexpr int word = 16;
  for (unsigned at = word * thread_in_block(); at < sizeof(Level); at += word * block.x * block.y) {
    __pipeline_memcpy_async(reinterpret_cast<char*>(&shared_place<Level>(k)) + at,
                            reinterpret_cast<const char*>(table + k) + at, word);
  }
}

}  // namespace slabflow::gpu
