#pragma once

#include <utility>

#include "kernels/launch/relay_cpu.hpp"
#include "mesh/lanes.hpp"

/// How a CPU runs a kernel that takes Sides: in Lanes, and in several short loops over each tile,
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

/// The loops along x and y find all their inputs in the cache, so each loop along an axis fetches
/// a field for a later one: the highest level that z reads, the starting state, the output.
template <int Pass, Axis Along, class Kernel>
SLABFLOW_INLINE auto* wanted_later(const Kernel& kernel, const Layout& layout, int part) {
  const auto [now, start] = kernel.sources(Pass, part);
  if (Along == Axis::x) return now + max_halo * layout.plane;
  return Along == Axis::y ? start : kernel.output(Pass, part);
}

/// For the last lanes of a row, of which `count` are cells.
template <class Wide>
SLABFLOW_INLINE Rates<Wide> of_first(int count, const Rates<Wide>& rates) {
  const auto keep = [&](Wide rate) { return either(Wide::numbered() < count, rate, Wide(0)); };
  return {keep(rates.advection), keep(rates.diffusion), keep(rates.frequency_squared)};
}

/// A row's last lanes may read on into ghost cells and padding; their results are not stored.
template <int Pass, Job TheJob, Axis Along = Axis::none, bool WantsRates = false, class Kernel>
[[gnu::noinline, gnu::flatten]] void run_loop(const Visit<Kernel>& visit, Tile tile) {
  using Wide = Lanes<typename Kernel::Real>;
  using Sides = Relay<Wide, Pass, Kernel::passes, TheJob, Along>;
  using RowStart = Relay<Wide, Pass, Kernel::passes, Job::start, Axis::x>;
  constexpr bool finishes = TheJob == Job::finish || TheJob == Job::all;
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
    Waiting<Scalar<Wide>> waiting = room.of(Pass, part, j, k);
    Held<Wide> held;
    if constexpr (TheJob == Job::all || Along == Axis::x) {
      kernel(cell, level, part, false, RowStart{waiting, held, 0});
      if constexpr (Along == Axis::x) *waiting.x.behind = held.x[0][0];
    }
    int offset = 0;
    do {
      cell.i = tile.i + offset;
      cell.index = first + offset;
      if constexpr (TheJob == Job::advance) {
        __builtin_prefetch(wanted_later<Pass, Along>(kernel, layout, part) + cell.index);
      }
      auto result = kernel(cell, level, part, WantsRates, Sides{waiting, held, offset});
      held.store();
      if constexpr (!finishes) continue;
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
    if constexpr (finishes) {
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
  if (first_level) run_loop<Pass, Job::start, z>(visit, rows);
  if (first_row) run_loop<Pass, Job::start, y>(visit, rows.only_row(rows.first_row));
  if constexpr (Kernel::one_axis_at_a_time) {
    run_loop<Pass, Job::advance, x>(visit, rows);
    run_loop<Pass, Job::advance, y>(visit, rows);
    run_loop<Pass, Job::advance, z>(visit, rows);
  }
  constexpr Job last = Kernel::one_axis_at_a_time ? Job::finish : Job::all;
  const auto loop = visit.peak != nullptr ? run_loop<Pass, last, none, Kernel::has_rates, Kernel>
                                          : run_loop<Pass, last, none, false, Kernel>;
  loop(visit, rows);
}

template <class Kernel, class Level>
void run_passes(const Kernel& kernel, const Slab<Level>& slab, const Tile& tile, Levels levels) {
  using Real = typename Kernel::Real;
  const WaitingRoom<Kernel> room(tile, kernel.parts());
  Rates<Lanes<Real>> lanes;
  auto* peak = Kernel::has_rates && slab.peaks != nullptr ? &lanes : nullptr;
  for (int k = levels.begin; k < levels.end; ++k) {
    with_level_terms(slab, tile, k, [&](const Tile& rows, const Level& level) {
      for (int part = 0; part < kernel.parts(); ++part) {
        const Visit<Kernel> visit{kernel, level, slab.layout, room, peak, k, part};
        [&]<int... Pass>(std::integer_sequence<int, Pass...>) {
          (run_pass<Pass>(visit, rows, rows.first_row == tile.first_row, k == levels.begin), ...);
        }(std::make_integer_sequence<int, Kernel::passes>{});
      }
    });
  }
  if (peak == nullptr) return;
  for (int n = 0; n < Lanes<Real>::count; ++n) {
    slab.peaks->raise(
        Rates<Real>{lanes.advection[n], lanes.diffusion[n], lanes.frequency_squared[n]});
  }
}

}  // namespace slabflow::cpu
