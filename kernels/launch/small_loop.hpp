#pragma once

#include "mesh/device.hpp"

#ifdef SLABFLOW_CUDA
#include "kernels/launch/early_start_cuda.hpp"
#endif

namespace slabflow {

#ifdef SLABFLOW_CUDA
namespace gpu {

inline constexpr int small_loop_threads = 128;

template <class Body>
__global__ void __launch_bounds__(small_loop_threads)
    small_loop(const __grid_constant__ Body body, const std::int64_t count) {
  wait_for_earlier_kernels();
  const std::int64_t n = std::int64_t{blockIdx.x} * small_loop_threads + threadIdx.x;
  if (n < count) body(n);
}

}  // namespace gpu
#endif

/// `for_each` for the little kernels of every step, whose time on a GPU is mostly their start.
template <class Body>
void small_loop([[maybe_unused]] const char* label, std::int64_t count, const Body& body) {
#ifdef SLABFLOW_CUDA
  const auto blocks = static_cast<unsigned>((count - 1) / gpu::small_loop_threads + 1);
  gpu::start_early(gpu::small_loop<Body>, dim3(blocks), dim3(gpu::small_loop_threads), 0, body,
                   count);
#else
  for_each(label, count, body);
#endif
}

}  // namespace slabflow
