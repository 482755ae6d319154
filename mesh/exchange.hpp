#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "mesh/layout.hpp"
#include "mesh/ranks.hpp"

namespace slabflow {

/// Moves device memory between ranks: directly if MPI can, else through pinned memory.
/// List the pieces, `start`, queue other work, `finish`.
class Exchange {
 public:
  template <class T>
  void send(int to, T* values, std::size_t count) {
    pieces_.push_back({to, true, std::as_writable_bytes(std::span(values, count)), {}});
  }

  template <class T>
  void receive(int from, T* values, std::size_t count) {
    pieces_.push_back({from, false, std::as_writable_bytes(std::span(values, count)), {}});
  }

  /// Lists the `depth` levels that a field trades with each neighbouring rank.
  template <class Real>
  void add_halo(const Layout& layout, Real* field, int depth) {
    const auto level = [&](int k) { return field + layout.start_of(k) - layout.images; };
    const std::size_t words = static_cast<std::size_t>(depth) * layout.plane;
    const auto [begin, end] = layout.levels;
    if (begin > 0) {
      send(ranks::rank() - 1, level(begin), words);
      receive(ranks::rank() - 1, level(begin - depth), words);
    }
    if (end < layout.nz) {
      send(ranks::rank() + 1, level(end - depth), words);
      receive(ranks::rank() + 1, level(end), words);
    }
  }

  void start();
  void finish();

  void complete() {
    start();
    finish();
  }

  /// Exchanges while `work` runs on the levels that need no halo of `depth`, then runs the rest.
  void overlap(const Layout& layout, int depth, const std::function<void(Levels)>& work);

 private:
  struct Piece {
    int peer;
    bool outgoing;
    std::span<std::byte> memory;
    std::span<std::byte> buffer;  ///< what MPI is given
  };

  std::vector<Piece> pieces_;
  ranks::Messages messages_;
  PinnedArray<char> staging_;
  bool staged_ = on_gpu && !ranks::takes_device_buffers();
};

}  // namespace slabflow
