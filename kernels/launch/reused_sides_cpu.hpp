#pragma once

#include <array>
#include <utility>
#include <vector>

#include "kernels/launch/tile_cpu.hpp"
#include "kernels/physics/sides.hpp"

/// The Sides of a CPU, which is short of arithmetic and not of cache: a cell works out only what
/// lies ahead of it, and hands that on to the next cell, row or level.
namespace slabflow::cpu {

/// Where values wait for the next row and the next level, indexed by a cell's place in its row.
template <class Real>
struct Waiting {
  std::array<Real*, side_slots> y;
  Real* z;

  template <Axis A, int Slot>
  [[nodiscard]] SLABFLOW_INLINE Real* along() const {
    static_assert(A != Axis::z || Slot == 0);
    return A == Axis::y ? y[Slot] : z;
  }
};

/// A thread's memory for one tile's waiting values: for each pass, a row for each slot along y,
/// and then the whole tile for z.
template <class Kernel>
class WaitingRoom {
 public:
  using Real = typename Kernel::Real;

  WaitingRoom(const Tile& tile, int parts)
      : first_row_(tile.first_row),
        pitch_(pieces(tile.count, line) * line),
        area_(pitch_ * (side_slots + tile.rows())) {
    thread_local std::vector<Line> lines;
    const std::size_t needed = area_ * parts * Kernel::passes / line;
    if (lines.size() < needed) lines.resize(needed);
    memory_ = lines.front().values.data();
  }

  [[nodiscard]] SLABFLOW_INLINE Waiting<Real> of(int pass, int part, int j) const {
    Real* rows = memory_ + area_ * (part * Kernel::passes + pass);
    return {{rows, rows + pitch_}, rows + (side_slots + j - first_row_) * pitch_};
  }

 private:
  static constexpr int line = 64 / sizeof(Real);

  struct alignas(64) Line {
    std::array<Real, line> values;
  };

  int first_row_;
  std::ptrdiff_t pitch_;
  std::ptrdiff_t area_;
  Real* memory_ = nullptr;
};

/// A store that waits for the end of the kernel: after it, the compiler would read all anew.
template <class Wide>
struct LateStore {
  Wide value = 0;
  Scalar<Wide>* to = nullptr;
  bool wanted = false;  ///< known when compiling, unlike whether `to` is null

  SLABFLOW_INLINE void make() const {
    if (wanted) value.store(to);
  }
};

[[gnu::error("two values share one Slot: add the fluxes, and take one divergence")]]
void slot_is_taken();

/// What a row's loop holds in registers.
template <class Wide>
struct Held {
  std::array<Wide, side_slots> x{};  ///< from the lanes before these
  std::array<LateStore<Wide>, side_slots> y{};
  LateStore<Wide> z;
  unsigned taken = 0;  ///< a bit for each slot that these lanes have used

  /// A second value in a slot would replace the first. An optimising compiler knows `taken`, and
  /// so refuses such a kernel at no cost to the others.
  template <Axis A, int Slot>
  SLABFLOW_INLINE void take() {
    constexpr unsigned bit = 1U << (static_cast<int>(A) * side_slots + Slot);
    if (__builtin_constant_p(taken) != 0 && (taken & bit) != 0) slot_is_taken();
    taken |= bit;
  }

  SLABFLOW_INLINE void store() const {
    y[0].make();
    y[1].make();
    z.make();
  }
};

/// Nothing is handed to a tile's first cell, row or level. There the kernel first runs with that
/// axis as `Starting`, only to keep what lies behind; the compiler drops the rest of it.
template <class Wide, int Pass, int Passes, Axis Starting>
struct ReusedSides {
  using Real = Wide;

  static constexpr bool hands_on = true;

  static constexpr bool makes(int n) { return Passes == 1 || n == Pass; }

  const Waiting<Scalar<Wide>>& waiting;
  Held<Wide>& held;
  int offset;  ///< of the first lane in the row

  template <Axis A, int Slot = 0, class At, class Function>
  [[nodiscard]] SLABFLOW_INLINE Pair<Wide> both(At site, const Function& value) const {
    Scalar<Wide>* place = waiting.template along<A, Slot>() + offset;
    if constexpr (Starting == Axis::none) held.template take<A, Slot>();
    if constexpr (Starting != Axis::none) {
      // Where calls nest, the inner one's last value stays: that on the outer one's side ahead.
      Pair<Wide> pair = RecomputedSides<Wide>{}.template both<A>(site, value);
      if constexpr (A == Starting && A == Axis::x) held.x[Slot] = pair.behind[0];
      if constexpr (A == Starting && A != Axis::x) pair.behind.store(place);
      return pair;
    } else if constexpr (A == Axis::x) {
      Wide next = value(ahead<A>(site));
      return {next.after(std::exchange(held.x[Slot], next)), next};
    } else {
      Pair<Wide> pair{Wide::load(place), value(ahead<A>(site))};
      (A == Axis::y ? held.y[Slot] : held.z) = {pair.ahead, place, true};
      return pair;
    }
  }
};

}  // namespace slabflow::cpu
