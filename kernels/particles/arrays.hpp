#pragma once

#include "kernels/launch/options.hpp"
#include "kernels/particles/place.hpp"

namespace slabflow {

/// How often a particle has gone round the domain.
struct alignas(8) Laps {
  std::int32_t x = 0;
  std::int32_t y = 0;
};

template <class Real>
struct Particle {
  std::int64_t id = 0;
  Position<Real> start{};       ///< of the step
  std::array<Real, 3> shift{};  ///< since then, in lengths of the domain; stale between steps
  Laps laps;
};

/// One rank's particles, with an array for each number, so that a pass reads only what it needs.
template <class Real>
struct ParticleArrays {
  int count = 0;
  std::int64_t* id = nullptr;
  std::array<Place<Real>*, 3> start{};
  std::array<Real*, 3> shift{};
  Laps* laps = nullptr;

  [[nodiscard]] SLABFLOW_INLINE Position<Real> position(int n) const {
    return {start[0][n], start[1][n], start[2][n]};
  }

  [[nodiscard]] SLABFLOW_INLINE Particle<Real> get(int n) const {
    return {id[n], position(n), {shift[0][n], shift[1][n], shift[2][n]}, laps[n]};
  }

  SLABFLOW_INLINE void put(int n, const Particle<Real>& particle) const {
    id[n] = particle.id;
    laps[n] = particle.laps;
    SLABFLOW_UNROLLED for (int axis = 0; axis < 3; ++axis) {
      start[axis][n] = particle.start[axis];
      shift[axis][n] = particle.shift[axis];
    }
  }
};

/// What floor and lid do to particles.
template <class Real>
struct ParticleWalls {
  Real settling = 0;

  /// A particle that follows the air can pass a wall only by the error of a step, and is mirrored:
  /// on the wall it would stay for ever. One that settles stops there.
  [[nodiscard]] SLABFLOW_INLINE Place<Real> height(Place<Real> start, Real shift) const {
    const Moved<Real> to = moved(start, shift);
    if (to.laps == 0) return to.place;
    if (settling != 0) return to.laps < 0 ? 0 : last_place<Real>;
    return to.laps % 2 != 0 ? ~to.place : to.place;
  }

  [[nodiscard]] SLABFLOW_INLINE bool is_deposited(Place<Real> z) const {
    return settling != 0 && z == (settling > 0 ? 0 : last_place<Real>);
  }
};

/// Gives each thread several particles, such that a warp's threads always touch consecutive ones.
struct Batches {
  static constexpr int lanes = on_gpu ? warp_threads : 1;

  int count = 0;
  int each = 1;

  /// At least one, so that a rank without particles launches what the others do.
  [[nodiscard]] std::int64_t threads() const { return (count / (each * lanes) + 1) * lanes; }

  [[nodiscard]] SLABFLOW_INLINE int first(std::int64_t thread) const {
    const auto number = static_cast<unsigned>(thread);
    return static_cast<int>(number / lanes * (each * lanes) + number % lanes);
  }

  [[nodiscard]] SLABFLOW_INLINE int end(std::int64_t thread) const {
    return smaller(first(thread) + each * lanes, count);
  }
};

}  // namespace slabflow
