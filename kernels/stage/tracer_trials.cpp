#include <cooperative_groups.h>

#include <algorithm>

#include "kernels/launch/launcher.hpp"
#include "kernels/stage/tracer_kernel.hpp"
#include "mesh/machine.hpp"

namespace slabflow {
namespace {

/// As many blocks as fit on the GPU stay there, and share the tiles of every step.
template <class TheShape, class Kernel>
__global__ void __launch_bounds__(max_block_threads, 1)
    persistent_kernel(const __grid_constant__ std::array<Kernel, 2> there_and_back,
                      const __grid_constant__ Slab<typename Kernel::Level> slab,
                      const Tiling tiling, int repeats) {
  const int tiles = tiling.per_level * tiling.stacks;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (int tile = static_cast<int>(blockIdx.x); tile < tiles;
         tile += static_cast<int>(gridDim.x)) {
      gpu::run_block<TheShape>(there_and_back[repeat % 2], slab, tiling, tile % tiling.per_level,
                               tile / tiling.per_level);
      // The next tile may start on a level that uses the same place in shared memory.
      if (gpu::ends_with_barrier(TheShape::strategy)) {
        __syncthreads();
      }
    }
    cooperative_groups::this_grid().sync();
  }
}

template <class TheShape, class Kernel>
void launch_persistent(const Kernel& there, Slab<typename Kernel::Level> slab, int repeats) {
  std::array<Kernel, 2> kernels{there, there};
  kernels[1].start = kernels[1].now = there.next;
  kernels[1].next = there.now;
  Tiling tiling(slab);
  const auto entry = persistent_kernel<TheShape, Kernel>;
  const Block block = slab.options.block;
  int resident = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, entry, block.x * block.y, 0));
  const int blocks = std::min(resident * machine::processors(), tiling.per_level * tiling.stacks);
  std::array<void*, 4> arguments{&kernels, &slab, &tiling, &repeats};
  check(cudaLaunchCooperativeKernel(entry, dim3(blocks), dim3(block.x, block.y), arguments.data(),
                                    0, device().cuda_stream()));
}

template <class TheShape, class Kernel>
void launch_trial(const Kernel& kernel, const Slab<typename Kernel::Level>& slab, int min_blocks,
                  int repeats) {
  if (slab.options.launch == Launch::persistent) {
    launch_persistent<TheShape>(kernel, slab, repeats);
    return;
  }
  gpu::as_constant<1, 2, 4>(min_blocks, [&](auto blocks) {
    gpu::start(gpu::slab_kernel<TheShape, Kernel, max_block_threads, decltype(blocks)::value>,
               kernel, slab);
  });
}

}  // namespace

template <class Real>
void advance_tracers_on_trial(const TracerArguments<Real>& arguments,
                              const Slab<TracerLevel<Real>>& slab, const TracerOptions& options,
                              int repeats) {
  const TracerKernel<Real, Fixed<feature::closure | feature::floor>> kernel{{}, arguments};
  gpu::with_shape(slab.options, [&](auto guarded) {
    using Guarded = decltype(guarded);
    // One cell per thread leaves no remainder.
    using Split = gpu::Shape<Guarded::strategy, Guarded::coarsen,
                             Guarded::coarsen == 1 ? Remainder::guard : Remainder::split>;
    if (options.remainder == Remainder::guard) {
      launch_trial<Guarded>(kernel, slab, options.min_blocks, repeats);
    } else {
      launch_trial<Split>(kernel, slab, options.min_blocks, repeats);
    }
  });
}

template void advance_tracers_on_trial(const TracerArguments<float>&,
                                       const Slab<TracerLevel<float>>&, const TracerOptions&, int);
template void advance_tracers_on_trial(const TracerArguments<double>&,
                                       const Slab<TracerLevel<double>>&, const TracerOptions&, int);

}  // namespace slabflow
