# Brings a copy of Kokkos 3.4.01 up to GCC 16, C++20, CUDA 13 and today's GPUs.

function(slabflow_replace file old new)
  file(READ "${file}" text)
  string(FIND "${text}" "${old}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "${file} lacks the text to be patched: ${old}")
  endif()
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE "${file}" "${text}")
endfunction()

function(slabflow_patch_kokkos root)
  # It counts on other standard headers to bring this one.
  slabflow_replace("${root}/core/src/impl/Kokkos_MemoryPool.cpp"
                   "#include <ostream>" "#include <cstdint>\n#include <ostream>")
endfunction()

function(slabflow_patch_kokkos_for_cuda root architecture toolkit_version)
  set(cuda "${root}/core/src/Cuda")

  # The core's code is the same for all recent GPUs, so Ampere's option can stand for any.
  slabflow_replace("${root}/cmake/kokkos_arch.cmake"
                   "(AMPERE80  sm_80)" "(AMPERE80 sm_${architecture})")
  slabflow_replace("${cuda}/Kokkos_Cuda_BlockSize_Deduction.hpp"
                   "switch (compute_capability)"
                   "switch (compute_capability > 80 ? 80 : compute_capability)")

  slabflow_replace("${root}/cmake/kokkos_test_cxx_std.cmake" "-std=c++17\"" "-std=c++20\"")
  slabflow_replace("${root}/bin/nvcc_wrapper" "--std=c++17|-std=c++17)" "-std=c++17|-std=c++20)")

  # Its half-precision type clashes with the toolkit's operators, and slabflow has no use for it.
  slabflow_replace("${cuda}/Kokkos_Cuda_Half.hpp" "#ifdef KOKKOS_ENABLE_CUDA" "#if 0")

  if(toolkit_version VERSION_GREATER_EQUAL 13)
    slabflow_replace("${cuda}/Kokkos_CudaSpace.cpp"
                     "bytes, space.cuda_device(),"
                     "bytes, (cudaMemLocation{cudaMemLocationTypeDevice, space.cuda_device()}), 0,")
    slabflow_replace("${cuda}/Kokkos_Cuda_Graph_Impl.hpp"
                     "&cuda_node, 1)" "&cuda_node, nullptr, 1)")
  endif()

  # Preferring shared memory to L1 cache slows the stencils and biases a comparison of strategies.
  # Kokkos 5 states no preference either.
  slabflow_replace("${cuda}/Kokkos_Cuda_Instance.cpp"
                   "cudaDeviceSetCacheConfig(cudaFuncCachePreferShared);" "")
  slabflow_replace("${cuda}/Kokkos_Cuda_KernelLaunch.hpp" "#ifndef KOKKOS_ARCH_KEPLER" "#if 0")
endfunction()
