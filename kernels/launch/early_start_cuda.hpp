#pragma once

#include <cstddef>

#include "mesh/device.hpp"

/// From Hopper on, a kernel may be set up while the one before it still runs. On a small grid that
/// is much of its time.
namespace slabflow::gpu {

/// A kernel that `start_early` launches must call this before it touches memory.
__device__ __forceinline__ void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <class... Arguments>
void start_early(void (*entry)(Arguments...), dim3 blocks, dim3 threads, std::size_t shared_bytes,
                 const Arguments&... arguments) {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
#if __CUDA_ARCH_LIST__ >= 900
  early.val.programmaticStreamSerializationAllowed = 1;
#endif
  const cudaLaunchConfig_t launch{blocks, threads, shared_bytes, device().cuda_stream(), &early, 1};
  check(cudaLaunchKernelEx(&launch, entry, arguments...));
}

}  // namespace slabflow::gpu
