#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/launch/tile_cpu.hpp"
#include "kernels/physics/sides.hpp"

/// The Sides of a CPU, which is short of arithmetic and not of cache: a cell works out only what
/// lies ahead of it, and hands that on to the next cell, row or level.
namespace slabflow::cpu {

/// What one loop over a tile does. Each runs the whole kernel, and the compiler drops the rest.
enum class Job : std::uint8_t {
  start,    ///< keep what lies behind the cells along one axis
  advance,  ///< keep what lies ahead of them along one axis
  finish,   ///< make the outputs from what has been kept
  all       ///< advance along every axis and finish
};

/// Where one row's values wait along each axis, indexed by a cell's place in the row.
template <class Real>
struct Waiting {
  Pair<Real*> x;
  std::array<Pair<Real*>, side_slots> y;
  Pair<Real*> z;

  template <Axis A, int Slot>
  [[nodiscard]] SLABFLOW_INLINE const Pair<Real*>& along() const {
    static_assert(A != Axis::z || Slot == 0);
    if constexpr (A == Axis::y) return y[Slot];
    return A == Axis::x ? x : z;
  }
};

/// A thread's memory for one tile's waiting values.
template <class Kernel>
class WaitingRoom {
 public:
  using Real = typename Kernel::Real;

  WaitingRoom(const Tile& tile, int parts)
      : first_row_(tile.first_row),
        pitch_((pieces(tile.count, line) + 1) * line),
        area_(pitch_ * (tile.rows() + 1)) {
    thread_local std::vector<Line> lines;
    const std::size_t needed = 1 + area_ * (1 + areas_per_pass * parts * Kernel::passes) / line;
    if (lines.size() < needed) lines.resize(needed);
    memory_ = lines[1].values.data();
  }

  [[nodiscard]] SLABFLOW_INLINE Waiting<Real> of(int pass, int part, int j, int k) const {
    const std::ptrdiff_t row = (j - first_row_) * pitch_;
    Real* x = memory_ + row;
    Real* y = memory_ + area_ * (1 + areas_per_pass * (part * Kernel::passes + pass));
    Real* z = y + area_ + row;
    // In a single loop, what lies ahead takes the place of what lay behind.
    if constexpr (!Kernel::one_axis_at_a_time)
      return {{}, {{{y, y}, {y + pitch_, y + pitch_}}}, {z, z}};
    const int odd = k & 1;
    return {{x - 1, x}, {{{y + row, y + row + pitch_}}}, {z + odd * area_, z + (1 - odd) * area_}};
  }

 private:
  static constexpr int line = 64 / sizeof(Real);
  static constexpr int areas_per_pass = Kernel::one_axis_at_a_time ? 3 : 2;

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
  bool wanted = false;

  SLABFLOW_INLINE void make() const {
    if (wanted) value.store(to);
  }
};

/// What Job::all holds in registers.
template <class Wide>
struct Held {
  std::array<Wide, side_slots> x{};  ///< from the lanes before these
  std::array<LateStore<Wide>, side_slots> y{};
  LateStore<Wide> z;

  SLABFLOW_INLINE void store() const {
    y[0].make();
    y[1].make();
    z.make();
  }
};

template <class Wide, int Pass, int Passes, Job TheJob, Axis Along>
struct Relay {
  using Real = Wide;

  static constexpr bool hands_on = true;

  static constexpr bool makes(int n) { return Passes == 1 || n == Pass; }

  const Waiting<Scalar<Wide>>& waiting;
  Held<Wide>& held;
  int offset;  ///< of the first lane in the row

  template <Axis A, int Slot = 0, class At, class Function>
  [[nodiscard]] SLABFLOW_INLINE Pair<Wide> both(At site, const Function& value) const {
    const auto& place = waiting.template along<A, Slot>();
    if constexpr (TheJob == Job::start) {
      // Where calls nest, the inner one's last value stays: that on the outer one's side ahead.
      Pair<Wide> pair = Afresh<Wide>{}.template both<A>(site, value);
      if constexpr (A == Along && A == Axis::x) held.x[Slot] = pair.behind[0];
      if constexpr (A == Along && A != Axis::x) pair.behind.store(place.behind + offset);
      return pair;
    } else if constexpr (TheJob == Job::advance) {
      static_assert(Slot == 0, "calls cannot nest when each axis has its own loop");
      if constexpr (A == Along) value(ahead<A>(site)).store(place.ahead + offset);
      return {};
    } else if constexpr (TheJob == Job::finish) {
      return {Wide::load(place.behind + offset), Wide::load(place.ahead + offset)};
    } else if constexpr (A == Axis::x) {
      Wide next = value(ahead<A>(site));
      return {next.after(std::exchange(held.x[Slot], next)), next};
    } else {
      Pair<Wide> pair{Wide::load(place.behind + offset), value(ahead<A>(site))};
      (A == Axis::y ? held.y[Slot] : held.z) = {pair.ahead, place.behind + offset, true};
      return pair;
    }
  }
};

}  // namespace slabflow::cpu
