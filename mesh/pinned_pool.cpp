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
  check(cudaHostRegister(start, bytes, cudaHostRegisterMapped));
  return {start, [pages](void* memory) { cudaHostUnregister(memory); }};
#else
  return pages;
#endif
}

}  // namespace slabflow
