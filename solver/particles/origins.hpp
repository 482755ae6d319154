#pragma once

#include <Random123/philox.h>

#include <vector>

#include "kernels/particles/arrays.hpp"
#include "solver/case/case.hpp"

namespace slabflow {

/// Each particle as it is released: a function of its id, in integers, so the same on every back
/// end and rank. Nothing needs to remember where a particle came from.
template <class Real>
struct Origins {
  const Position<double>* given = nullptr;
  Position<double> box_min{};
  Position<double> box_max{};
  std::uint32_t seed = 0;

  SLABFLOW_INLINE Particle<Real> operator()(std::int64_t id) const {
    const Position<double> at = given != nullptr ? given[id] : in_the_box(id);
    return {id, {narrowed<Real>(at[0]), narrowed<Real>(at[1]), narrowed<Real>(at[2])}, {}, {}};
  }

  [[nodiscard]] SLABFLOW_INLINE Position<double> in_the_box(std::int64_t id) const {
    constexpr std::uint32_t stream = 1;  // the initial noise has 0
    const auto bits = r123::Philox4x32()(
        {{static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(id >> 32), 0, 0}},
        {{seed, stream}});
    Position<double> at;
    SLABFLOW_UNROLLED for (int axis = 0; axis < 3; ++axis) {
      const Unsigned128 extent = box_max[axis] - box_min[axis];
      at[axis] = box_min[axis] + static_cast<std::uint64_t>(extent * bits[axis] >> 32);
    }
    return at;
  }
};

inline std::array<double, 3> lengths_of(const Grid& grid) {
  return {grid.length_x, grid.length_y, grid.height()};
}

inline Position<double> position_at(const Grid& grid, const std::array<double, 3>& point) {
  Position<double> at;
  for (int axis = 0; axis < 3; ++axis) {
    at[axis] = place_at<double>(point[axis] / lengths_of(grid)[axis]);
  }
  return at;
}

inline DeviceArray<Position<double>> given_positions(const Case& setup) {
  std::vector<Position<double>> positions;
  for (const auto& point : setup.particles->positions) {
    positions.push_back(position_at(setup.grid, point));
  }
  return positions.empty() ? DeviceArray<Position<double>>()
                           : to_device("given positions", positions);
}

template <class Real>
Origins<Real> origins_of(const Case& setup, const DeviceArray<Position<double>>& given) {
  const Case::Particles& wanted = *setup.particles;
  return {given.data(), position_at(setup.grid, wanted.box_min),
          position_at(setup.grid, wanted.box_max), wanted.seed};
}

}  // namespace slabflow
