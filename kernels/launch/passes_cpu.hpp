#pragma once

#include <utility>

#include "kernels/launch/reused_sides_cpu.hpp"
#include "mesh/lanes.hpp"

/// How a CPU runs a kernel that takes Sides: in Lanes, and in a loop over each tile for each pass,
/// because one long loop outgrows the registers.
namespace slabflow::cpu {

/// One part of a kernel on one level.
template <class Kernel>
struct Visit {
  const Kernel& kernel;
  const typename Kernel::Level& level;
  const Layout& layout;
  const WaitingRoom<Kernel>& room;
  Rates<Lanes<typename Kernel::Real>>* peak;  ///< null if no rates are wanted
  int k;
  int part;
};

/// Calls `visit(n)` for each output that these sides make.
template <class Sides, class Kernel, class Function>
SLABFLOW_INLINE void for_outputs(const Kernel& kernel, const Function& visit) {
#pragma GCC unroll 8
  for (int n = 0; n < Kernel::outputs; ++n) {
    if (Sides::makes(n) && kernel.writes(n)) visit(n);
  }
}

/// A stencil's field is fetched a level early, so that all passes share the wait for what the first
/// of them reads.
template <int Pass, class Kernel>
SLABFLOW_INLINE void fetch_ahead(const Kernel& kernel, const Layout& layout, int part, int index) {
  kernel.streams(Pass, part, [&](const auto* field, int reach) SLABFLOW_INLINED {
    __builtin_prefetch(field + (reach > 0 ? (reach + 1) * layout.plane : 2 * layout.pitch) + index);
  });
}

/// For the last lanes of a row, of which `count` are cells.
template <class Wide>
SLABFLOW_INLINE Rates<Wide> of_first(int count, const Rates<Wide>& rates) {
  const auto keep = [&](Wide rate) { return either(Wide::numbered() < count, rate, Wide(0)); };
  return {keep(rates.advection), keep(rates.diffusion), keep(rates.frequency_squared)};
}

/// A row's last lanes may read on into ghost cells and padding; their results are not stored.
template <int Pass, Axis Starting, bool WantsRates = false, class Kernel>
[[gnu::noinline, gnu::flatten]] void run_loop(const Visit<Kernel>& visit, Tile tile) {
  using Wide = Lanes<typename Kernel::Real>;
  using Sides = ReusedSides<Wide, Pass, Kernel::passes, Starting>;
  using RowStart = ReusedSides<Wide, Pass, Kernel::passes, Axis::x>;
  constexpr bool has_results = Starting == Axis::none;
  // Copies, so that the compiler knows that no store changes them.
  Kernel kernel = visit.kernel;
  auto level = visit.level;
  Layout layout = visit.layout;
  WaitingRoom<Kernel> room = visit.room;
  const int k = visit.k;
  const int part = visit.part;
  Rates<Wide> peak;
  for (int j = tile.first_row; j < tile.end_row; ++j) {
    Cell cell = layout.cell(tile.i, j, k);
    const int first = cell.index;
    Waiting<Scalar<Wide>> waiting = room.of(Pass, part, j);
    Held<Wide> held;
    if constexpr (has_results) kernel(cell, level, part, false, RowStart{waiting, held, 0});
    int offset = 0;
    do {
      cell.i = tile.i + offset;
      cell.index = first + offset;
      held.taken = 0;
      if constexpr (has_results) fetch_ahead<Pass>(kernel, layout, part, cell.index);
      auto result = kernel(cell, level, part, WantsRates, Sides{waiting, held, offset});
      if constexpr (!has_results) continue;
      held.store();
      const auto place = [&](int n) { return kernel.output(n, part) + (first + offset); };
      const int left = tile.count - offset;
      if (left < Wide::count) [[unlikely]] {
        for_outputs<Sides>(kernel, [&](int n) { result.values[n].store_first(left, place(n)); });
        if constexpr (WantsRates) peak.include(of_first(left, result.rates));
        break;
      }
      for_outputs<Sides>(kernel, [&](int n) { result.values[n].store(place(n)); });
      if constexpr (WantsRates) peak.include(result.rates);
    } while ((offset += Wide::count) < tile.count);
    if constexpr (has_results) {
      for_outputs<Sides>(kernel, [&](int n) {
        store_images(kernel.output(n, part) + (first - tile.i), layout, tile);
      });
    }
  }
  if constexpr (WantsRates) visit.peak->include(peak);
}

template <int Pass, class Kernel>
void run_pass(const Visit<Kernel>& visit, const Tile& rows, bool first_row, bool first_level) {
  using enum Axis;
  if (first_level) run_loop<Pass, z>(visit, rows);
  if (first_row) run_loop<Pass, y>(visit, rows.only_row(rows.first_row));
  const auto loop = visit.peak != nullptr ? run_loop<Pass, none, Kernel::has_rates, Kernel>
                                          : run_loop<Pass, none, false, Kernel>;
  loop(visit, rows);
}

template <class Kernel, class Level>
void run_passes(const Kernel& kernel, const Slab<Level>& slab, const Tile& tile, Levels levels) {
  using Real = typename Kernel::Real;
  const WaitingRoom<Kernel> room(tile, kernel.parts());
  Rates<Lanes<Real>> lanes;
  auto* peak = Kernel::has_rates && slab.peaks != nullptr ? &lanes : nullptr;
  climb(slab, tile, levels, kernel.parts(),
        [&](const Tile& rows, const Level& level, int k, int part) {
          const Visit<Kernel> visit{kernel, level, slab.layout, room, peak, k, part};
          [&]<int... Pass>(std::integer_sequence<int, Pass...>) {
            (run_pass<Pass>(visit, rows, rows.first_row == tile.first_row, k == levels.begin), ...);
          }(std::make_integer_sequence<int, Kernel::passes>{});
        });
  if (peak == nullptr) return;
  for (int n = 0; n < Lanes<Real>::count; ++n) {
    slab.peaks->raise(
        Rates<Real>{lanes.advection[n], lanes.diffusion[n], lanes.frequency_squared[n]});
  }
}

}  // namespace slabflow::cpu
