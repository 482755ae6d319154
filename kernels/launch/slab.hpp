#pragma once

#include <array>

#include "kernels/launch/options.hpp"
#include "kernels/launch/rates.hpp"
#include "kernels/level/level_terms.hpp"
#include "mesh/layout.hpp"

namespace slabflow {

/// Where a slab kernel runs, and how it gets its level terms.
template <class Level>
struct Slab {
  Layout layout;
  Levels levels;
  LaunchOptions options;  ///< with defaults filled in
  Column<typename Level::Real> column;
  const Level* table = nullptr;  ///< read under Strategy::precompute alone
  Peaks* peaks = nullptr;        ///< where the kernel's rates go; null if they are not wanted
};

/// What a slab kernel makes of one cell. The launcher stores it, with its periodic images.
template <class Real, int Outputs>
struct CellResult {
  std::array<Real, Outputs> values{};
  Rates<Real> rates;
};

/// A slab kernel is a struct that derives from this one, and adds
///     Real* output(int n, int part) const;
///     Result operator()(const Cell&, const Level&, int part, bool wants_rates) const;
/// It may hide any of these defaults.
template <class TheLevel, int Outputs>
struct SlabKernel {
  using Level = TheLevel;
  using Real = typename Level::Real;
  using Result = CellResult<Real, Outputs>;

  static constexpr int outputs = Outputs;
  static constexpr bool has_rates = false;
  /// The GPU's register limit follows from how many threads must fit on a multiprocessor.
  static constexpr int resident_threads = max_block_threads;

  /// Runs over each tile that share its level terms and cached inputs, such as one per tracer.
  [[nodiscard]] SLABFLOW_INLINE static constexpr int parts() { return 1; }
  [[nodiscard]] SLABFLOW_INLINE static constexpr bool writes(int /*n*/) { return true; }

  /// With passes, `operator()` is a template that takes Sides as its last argument and computes in
  /// their `Real`. A CPU then makes all outputs in one pass, or else output n in pass n.
  static constexpr int passes = 0;

  /// Calls `visit(pointer, reach)` for each field that a pass brings in from memory, so that a CPU
  /// can fetch ahead. An output counts: its old contents are read before it is written.
  template <class Visit>
  static void streams(int /*pass*/, int /*part*/, const Visit& /*visit*/) {}

  /// How many fields it reads up to one cell away, and how many at the cell alone. A GPU stages
  /// them in shared memory, unless the first number is 0.
  static constexpr int stencil_inputs = 0;
  static constexpr int point_inputs = 0;

  /// Calls `visit(pointer, reach)` for each field that it reads, so that a GPU can fetch ahead.
  template <class Self, class Visit>
  SLABFLOW_INLINE static void inputs(Self& /*kernel*/, const Visit& /*visit*/) {}
};

SLABFLOW_INLINE constexpr int pieces(int total, int size) {
  return (total + size - 1) / size;
}

/// Which cells each block takes: a tile of one level, and then the same tile of the next levels,
/// whose neighbours it then finds in its cache.
struct Tiling {
  int width;
  int depth;
  int across;  ///< tiles in x
  int per_level;
  int stacks;

  template <class Level>
  SLABFLOW_INLINE explicit Tiling(const Slab<Level>& slab)
      : width(slab.options.block.x * slab.options.coarsen),
        depth(slab.options.block.y),
        across(pieces(slab.layout.nx, width)),
        per_level(across * pieces(slab.layout.ny, depth)),
        stacks(pieces(slab.levels.count(), slab.options.climb)) {}
};

template <class Level>
SLABFLOW_INLINE Levels stack_of(const Slab<Level>& slab, int stack) {
  const int begin = slab.levels.begin + stack * slab.options.climb;
  return {begin, smaller(begin + slab.options.climb, slab.levels.end)};
}

}  // namespace slabflow
