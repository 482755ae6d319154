#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

#include "mesh/device.hpp"

namespace slabflow {

/// Pinned memory is slow to allocate, so output buffers are kept and lent again. The pool holds
/// no more buffers than were ever out at once, and frees them on the thread that owns it.
class PinnedPool {
 public:
  /// The loan ends with the last copy of the pointer, on any thread.
  std::shared_ptr<void> lend(std::size_t bytes) {
    std::shared_ptr<Buffer>* best = nullptr;
    std::shared_ptr<Buffer>* too_small = nullptr;
    for (auto& buffer : buffers_) {
      if (buffer->lent) continue;
      if (buffer->memory.size() < bytes) {
        too_small = &buffer;
      } else if (best == nullptr || buffer->memory.size() < (*best)->memory.size()) {
        best = &buffer;
      }
    }
    if (best == nullptr) {
      best = too_small != nullptr ? too_small : &buffers_.emplace_back(std::make_shared<Buffer>());
      (*best)->memory = {};
      (*best)->memory =
          PinnedArray<char>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "output buffer"),
                            std::max<std::size_t>(bytes, 1));
    }
    (*best)->lent = true;
    return {(*best)->memory.data(), [buffer = *best](void*) { buffer->lent = false; }};
  }

 private:
  struct Buffer {
    PinnedArray<char> memory;
    std::atomic<bool> lent = false;
  };

  std::vector<std::shared_ptr<Buffer>> buffers_;
};

}  // namespace slabflow
