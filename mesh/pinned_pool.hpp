#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

namespace slabflow {

/// Host memory that kernels and asynchronous copies can reach. It asks for huge pages, which are
/// far quicker to pin and to let go.
std::shared_ptr<void> pinned_pages(std::size_t bytes);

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
      if (buffer->bytes < bytes) {
        too_small = &buffer;
      } else if (best == nullptr || buffer->bytes < (*best)->bytes) {
        best = &buffer;
      }
    }
    if (best == nullptr) {
      best = too_small != nullptr ? too_small : &buffers_.emplace_back(std::make_shared<Buffer>());
      (*best)->memory.reset();
      (*best)->bytes = 0;
      (*best)->memory = pinned_pages(std::max<std::size_t>(bytes, 1));
      (*best)->bytes = bytes;
    }
    (*best)->lent = true;
    return {(*best)->memory.get(), [buffer = *best](void*) { buffer->lent = false; }};
  }

 private:
  struct Buffer {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
    std::atomic<bool> lent = false;
  };

  std::vector<std::shared_ptr<Buffer>> buffers_;
};

}  // namespace slabflow
