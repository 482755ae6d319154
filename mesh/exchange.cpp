#include "mesh/exchange.hpp"

#include <algorithm>

namespace slabflow {

void Exchange::start() {
  if (pieces_.empty()) return;
  std::size_t total = 0;
  for (const Piece& piece : pieces_) total += piece.memory.size();
  if (staged_ && staging_.size() < total) {
    device().fence();  // the last exchange may still be leaving the old buffer
    staging_ = PinnedArray<char>("exchange staging", total);
  }

  auto spare = std::as_writable_bytes(std::span(staging_.data(), staging_.size()));
  for (Piece& piece : pieces_) {
    piece.buffer = piece.memory;
    if (!staged_) continue;
    piece.buffer = spare.first(piece.memory.size());
    spare = spare.subspan(piece.memory.size());
    if (piece.outgoing) copy_bytes(piece.buffer.data(), piece.memory.data(), piece.memory.size());
  }
  device().fence();

  for (const Piece& piece : pieces_) {
    if (piece.outgoing) {
      messages_.send(piece.peer, piece.buffer);
    } else {
      messages_.receive(piece.peer, piece.buffer);
    }
  }
}

void Exchange::finish() {
  messages_.wait();
  for (const Piece& piece : pieces_) {
    if (staged_ && !piece.outgoing) {
      copy_bytes(piece.memory.data(), piece.buffer.data(), piece.memory.size());
    }
  }
  pieces_.clear();
}

void Exchange::overlap(const Layout& layout, int depth, const std::function<void(Levels)>& work) {
  const auto [begin, end] = layout.levels;
  const int inner_begin = begin > 0 ? std::min(begin + depth, end) : begin;
  const int inner_end = end < layout.nz ? std::max(end - depth, inner_begin) : end;
  const auto run = [&](Levels range) {
    if (range.count() > 0) work(range);
  };
  start();
  run({inner_begin, inner_end});
  finish();
  run({begin, inner_begin});
  run({inner_end, end});
}

}  // namespace slabflow
