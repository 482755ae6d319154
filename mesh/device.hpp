#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#define SLABFLOW_INLINE KOKKOS_FORCEINLINE_FUNCTION

// Not KOKKOS_LAMBDA: nvcc copies a lambda that the host can call too through a pointer that is
// private to one source file, and null in any other that shares the lambda's header.
#ifdef SLABFLOW_CUDA
#define SLABFLOW_LAMBDA [=] __device__
#else
#define SLABFLOW_LAMBDA [=]
#endif

// For a lambda inside the physics. GCC would inline it too late to keep the cell in registers.
#ifdef SLABFLOW_CUDA
#define SLABFLOW_INLINED
#else
#define SLABFLOW_INLINED __attribute__((always_inline))
#endif

#ifdef __CUDA_ARCH__
#define SLABFLOW_ROLLED _Pragma("unroll 1")
#define SLABFLOW_UNROLLED _Pragma("unroll")
#else
#define SLABFLOW_ROLLED
#define SLABFLOW_UNROLLED
#endif

namespace slabflow {

#ifdef SLABFLOW_CUDA
inline constexpr bool on_gpu = true;
using Device = Kokkos::Cuda;
using PinnedSpace = Kokkos::CudaHostPinnedSpace;

/// Throws if a CUDA call failed.
void check(cudaError_t status);
#else
inline constexpr bool on_gpu = false;
using Device = Kokkos::OpenMP;
using PinnedSpace = Kokkos::HostSpace;
#endif

/// A GPU's compiler keeps no loaded value in a register past this point, but loads it again.
SLABFLOW_INLINE void forget_loads() {
#ifdef __CUDA_ARCH__
  asm volatile("" ::: "memory");
#endif
}

/// The one queue that all work goes through, in order.
const Device& device();

template <class T>
using DeviceArray = Kokkos::View<T*, Device::memory_space>;

/// Host memory that kernels and asynchronous copies can reach.
template <class T>
using PinnedArray = Kokkos::View<T*, PinnedSpace>;

/// On a CPU, asks the operating system to back untouched memory with huge pages.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Zeros, for an array that kernels stream through.
template <class T>
DeviceArray<T> large_array(const std::string& label, std::size_t size) {
  DeviceArray<T> array(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), size);
  prefer_huge_pages(array.data(), size * sizeof(T));
  Kokkos::deep_copy(array, T{});
  return array;
}

/// Queues a copy between any two memories.
void copy_bytes(void* to, const void* from, std::size_t bytes);

template <class T>
void upload(T* to, const std::vector<T>& values) {
  copy_bytes(to, values.data(), values.size() * sizeof(T));
  device().fence();
}

template <class T>
DeviceArray<T> to_device(const std::string& label, const std::vector<T>& values) {
  DeviceArray<T> array(label, values.size());
  upload(array.data(), values);
  return array;
}

template <class T>
std::vector<T> download(const T* from, std::size_t count) {
  std::vector<T> values(count);
  copy_bytes(values.data(), from, count * sizeof(T));
  device().fence();
  return values;
}

/// Queues `body(n)` for each n below `count`.
template <class Body>
void for_each(const char* label, std::int64_t count, const Body& body) {
  using Policy = Kokkos::RangePolicy<Device, Kokkos::IndexType<std::int64_t>>;
  // Without the hint, older Kokkos passes a large body through constant memory and waits.
  Kokkos::parallel_for(
      label,
      Kokkos::Experimental::require(Policy(device(), 0, count),
                                    Kokkos::Experimental::WorkItemProperty::HintLightWeight),
      body);
}

}  // namespace slabflow
