#include "mesh/pinned_pool.hpp"

#include <sys/mman.h>

#include <new>

#include "mesh/device.hpp"

namespace slabflow {

std::shared_ptr<void> pinned_pages(std::size_t bytes) {
  void* start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  std::shared_ptr<void> pages(start, [bytes](void* memory) { ::munmap(memory, bytes); });
  ::madvise(start, bytes, MADV_HUGEPAGE);  // only a wish
#ifdef SLABFLOW_CUDA
  // Pinning would bring the pages in one after another.
  constexpr std::size_t huge_page = std::size_t{1} << 21;
#pragma omp parallel for if (bytes > 4 * huge_page)
  for (std::size_t at = 0; at < bytes; at += huge_page) static_cast<volatile char*>(start)[at] = 0;
  check(cudaHostRegister(start, bytes, cudaHostRegisterMapped));
  return {start, [pages](void* memory) { cudaHostUnregister(memory); }};
#else
  return pages;
#endif
}

}  // namespace slabflow
