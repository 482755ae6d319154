#pragma once

#include <bit>

#include "mesh/layout.hpp"
#include "solver/particles/store.hpp"

/// Orders of the particles: by cell for speed, and by id for output.
namespace slabflow {

/// Numbers the cells brick by brick. The particles of one thread block then fill a compact box
/// rather than a long row, and share most of what they read even after they have strayed.
struct BrickOrder {
  std::array<int, 3> side_bits{4, 2, 2};
  std::array<unsigned, 3> bricks{};
  int key_bits = 0;

  explicit BrickOrder(const Layout& layout) {
    const std::array cells{layout.nx, layout.ny, layout.levels.count()};
    std::uint64_t keys = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const auto last = static_cast<unsigned>(cells[axis] - 1);
      side_bits[axis] = std::min<int>(side_bits[axis], std::bit_width(last));
      bricks[axis] = (last >> side_bits[axis]) + 1;
      keys *= bricks[axis] << side_bits[axis];
    }
    key_bits = std::min<int>(std::bit_width(keys - 1), 32);
  }

  [[nodiscard]] SLABFLOW_INLINE std::uint32_t key(const std::array<int, 3>& cell) const {
    std::uint32_t number = 0;
    SLABFLOW_UNROLLED for (int axis = 2; axis >= 0; --axis) {
      number = number * bricks[axis] + (cell[axis] >> side_bits[axis]);
    }
    SLABFLOW_UNROLLED for (int axis = 2; axis >= 0; --axis) {
      number = number << side_bits[axis] | (cell[axis] & ((1 << side_bits[axis]) - 1));
    }
    return number;
  }
};

/// Leaves the order by cell in the store's sorter.
template <class Real>
void find_order_by_cell(Store<Real>& store, const Locator<Real>& locator,
                        const BrickOrder& bricks) {
  const ParticleArrays<Real> cloud = store.cloud();
  std::uint32_t* keys = store.sorter().keys();
  std::uint32_t* order = store.sorter().order();
  for_each(
      "particle_keys", std::max(cloud.count, 1), SLABFLOW_LAMBDA(std::int64_t n) {
        if (n >= cloud.count) return;
        const Position<Real> at = cloud.position(static_cast<int>(n));
        keys[n] = bricks.key({locator.x.locate(at[0]).face, locator.y.locate(at[1]).face,
                              locator.layer_at(at[2]) - locator.own.begin});
        order[n] = static_cast<std::uint32_t>(n);
      });
  store.sorter().sort(cloud.count, bricks.key_bits);
}

template <class T, std::size_t Columns>
void gather(const std::array<T*, Columns>& from, const std::array<T*, Columns>& to,
            const std::uint32_t* order, int count) {
  for_each(
      "particle_gather", count, SLABFLOW_LAMBDA(std::int64_t n) {
        const std::uint32_t source = order[n];
        std::array<T, Columns> values;
        SLABFLOW_UNROLLED for (std::size_t c = 0; c < Columns; ++c) values[c] = from[c][source];
        SLABFLOW_UNROLLED for (std::size_t c = 0; c < Columns; ++c) to[c][n] = values[c];
      });
}

/// Puts the particles in the sorter's order, between steps. They come back to their own arrays,
/// which a recorded step points to.
template <class Real>
void rearrange(Store<Real>& store) {
  const ParticleArrays<Real>& cloud = store.cloud();
  if (cloud.count == 0) return;
  const auto permute = [&](const auto& columns, const auto& room) {
    gather(columns, room, store.sorter().order(), cloud.count);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      copy_bytes(columns[c], room[c], cloud.count * sizeof(*room[c]));
    }
  };
  const auto shift = [&](int axis) { return reinterpret_cast<Place<Real>*>(cloud.shift[axis]); };
  void* spare = store.sorter().spare();
  permute(cloud.start, std::array{shift(0), shift(1), shift(2)});
  permute(std::array{cloud.id}, std::array{static_cast<std::int64_t*>(spare)});
  permute(std::array{cloud.laps}, std::array{static_cast<Laps*>(spare)});
}

/// Leaves first in the store's sorter, by id, the particles whose id is a multiple of `stride`, and
/// returns their number. Ids are below `total`.
template <class Real>
int pick_by_id(Store<Real>& store, std::int64_t total, std::int64_t stride) {
  const ParticleArrays<Real> cloud = store.cloud();
  const auto passed_over = static_cast<std::uint64_t>((total - 1) / stride + 1);
  const auto bits = static_cast<int>(std::bit_width(passed_over));
  for (int shift = 0; shift < bits; shift += 32) {
    std::uint32_t* keys = store.sorter().keys();
    std::uint32_t* order = store.sorter().order();
    for_each(
        "particle_keys", cloud.count, SLABFLOW_LAMBDA(std::int64_t n) {
          if (shift == 0) order[n] = static_cast<std::uint32_t>(n);
          const std::int64_t id = cloud.id[order[n]];
          keys[n] =
              static_cast<std::uint32_t>((id % stride == 0 ? id / stride : passed_over) >> shift);
        });
    store.sorter().sort(cloud.count, std::min(bits - shift, 32));
  }
  if (stride == 1) return cloud.count;

  const std::uint32_t* order = store.sorter().order();
  const Counters counters = store.fresh_counters();
  for_each(
      "particle_picked", cloud.count, SLABFLOW_LAMBDA(std::int64_t n) {
        const auto is_picked = [&](std::int64_t m) {
          return m < cloud.count && cloud.id[order[m]] % stride == 0;
        };
        if (is_picked(n) && !is_picked(n + 1)) counters.set(0, static_cast<int>(n) + 1);
      });
  return counters.read()[0];
}

}  // namespace slabflow
