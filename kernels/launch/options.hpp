#pragma once

#include <cstdint>
#include <string>

namespace slabflow {

/// Who computes the terms that depend on height alone.
enum class Strategy : std::uint8_t { recompute, shared, cooperative, precompute };

/// How a step's kernels reach the GPU. `persistent` is for the tracer kernel alone.
enum class Launch : std::uint8_t { stream, graph, persistent };

/// Where a thread that takes several cells tests for the end of the row.
enum class Remainder : std::uint8_t { guard, split };

/// Threads of a block on a GPU; cells of a tile on a CPU.
struct Block {
  int x = 0;
  int y = 0;

  bool operator==(const Block&) const = default;
};

inline constexpr int warp_threads = 32;
inline constexpr int max_block_threads = 512;

/// How slab kernels are launched. No choice changes a result beyond round-off.
struct LaunchOptions {
  Strategy strategy = Strategy::precompute;
  Block block;      ///< 0x0 asks for the default
  int coarsen = 0;  ///< cells per thread: 1, 2 or 4; 0 asks for the default
  int climb = 0;    ///< levels that a block takes in turn; 0 asks for the default
  Launch launch = Launch::graph;

  bool operator==(const LaunchOptions&) const = default;
};

/// Choices that only the tracer kernel offers, when it is timed alone on a GPU.
struct TracerOptions {
  Remainder remainder = Remainder::guard;
  int min_blocks = 1;  ///< launch bounds for blocks of 512 threads: 1, 2 or 4
};

/// What one kernel costs in one time step, all its launches together.
struct KernelProfile {
  std::string name;
  int launches = 0;
  double seconds = 0;
  double bytes = 0;  ///< the least that it must read and write
  // The rest is 0 on a CPU. A library call of several kernels reports its first.
  int registers = 0;
  int shared_bytes = 0;
  double occupancy = 0;  ///< theoretical: resident warps over the multiprocessor's limit
};

}  // namespace slabflow
