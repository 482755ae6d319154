#pragma once

#include <fmt/core.h>

#include "kernels/particles/locator.hpp"
#include "solver/particles/origins.hpp"
#include "solver/statistics/report.hpp"

/// Statistics of the particles. All sums are exact, in integers, so they depend neither on the
/// particles' order nor on how the ranks share them.
namespace slabflow {

/// Of coordinates in units of 2^-32 of the domain. They may wrap round 2^128: the variance is exact
/// as long as it fits itself.
struct Moments {
  Unsigned128 sum = 0;
  Unsigned128 squares = 0;

  SLABFLOW_INLINE void add(std::int64_t value) {
    const __int128_t wide = value;
    sum += wide;
    squares += wide * wide;
  }

  /// In lengths of the domain.
  [[nodiscard]] std::array<double, 2> mean_and_variance(std::int64_t count) const {
    const auto whole = static_cast<__int128_t>(sum) / count;
    const auto rest = static_cast<double>(static_cast<__int128_t>(sum) % count) / count;
    const Unsigned128 centre = whole;
    const Unsigned128 about_centre = squares - 2 * centre * sum + count * centre * centre;
    return {(static_cast<double>(whole) + rest) * 0x1p-32,
            (static_cast<double>(about_centre) / count - rest * rest) * 0x1p-64};
  }
};

/// Wide sums are added up in pieces of 32 bits, which atomics and doubles both hold exactly.
inline constexpr int limbs = 4;

SLABFLOW_INLINE std::uint32_t limb_of(Unsigned128 value, int limb) {
  return static_cast<std::uint32_t>(value >> (32 * limb));
}

template <class Number>
Unsigned128 from_limbs(const Number* pieces) {
  Unsigned128 value = 0;
  for (int limb = 0; limb < limbs; ++limb) {
    value += Unsigned128{static_cast<std::uint64_t>(pieces[limb])} << (32 * limb);
  }
  return value;
}

template <class Real>
struct CensusKernel {
  using Count = unsigned long long;  // the type that CUDA adds atomically

  /// The tally holds the moments of the position and of the displacement along each axis, the
  /// number deposited, and the number in each level.
  static constexpr int moment_count = 6;
  static constexpr int deposited_at = moment_count * 2 * limbs;
  static constexpr int levels_at = deposited_at + 1;

  ParticleArrays<Real> cloud;
  Locator<Real> locate;
  ParticleWalls<Real> walls;
  Origins<Real> origins;
  Batches batches;
  Count* tally;

  SLABFLOW_INLINE static std::int64_t coarse(Place<Real> place) {
    return static_cast<std::int64_t>(widened<Real>(place) >> 32);
  }

  SLABFLOW_INLINE void add(int where, Count amount) const {
    if (amount != 0) Kokkos::atomic_add(tally + where, amount);
  }

  SLABFLOW_INLINE void operator()(std::int64_t thread) const {
    std::array<Moments, moment_count> moments{};
    Count deposited = 0;
    int level = 0;
    Count in_level = 0;
    for (int n = batches.first(thread); n < batches.end(thread); n += Batches::lanes) {
      const Position<Real> at = cloud.position(n);
      const Position<Real> origin = origins(cloud.id[n]).start;
      const std::array<std::int64_t, 3> laps{cloud.laps[n].x, cloud.laps[n].y, 0};
      SLABFLOW_UNROLLED for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t unwrapped = laps[axis] * (std::int64_t{1} << 32) + coarse(at[axis]);
        moments[axis].add(unwrapped);
        moments[3 + axis].add(unwrapped - coarse(origin[axis]));
      }
      if (walls.is_deposited(at[2])) ++deposited;

      const Spot<Real> spot = locate(at);
      const int k = spot.z.face - (spot.z.fraction < spot.layer.fraction_at_face ? 1 : 0);
      if (k != level) {
        add(levels_at + level, in_level);
        level = k;
        in_level = 0;
      }
      ++in_level;
    }
    add(levels_at + level, in_level);
    add(deposited_at, deposited);
    SLABFLOW_UNROLLED for (int m = 0; m < moment_count; ++m) {
      SLABFLOW_UNROLLED for (int limb = 0; limb < limbs; ++limb) {
        add(2 * m * limbs + limb, limb_of(moments[m].sum, limb));
        add((2 * m + 1) * limbs + limb, limb_of(moments[m].squares, limb));
      }
    }
  }
};

/// Collective. The kernel's tally over all ranks.
template <class Real>
Values take_census(CensusKernel<Real> kernel, int levels) {
  using Kernel = CensusKernel<Real>;
  const DeviceArray<typename Kernel::Count> tally("particle census", Kernel::levels_at + levels);
  kernel.tally = tally.data();
  kernel.batches = {kernel.cloud.count, kernel.cloud.count / (on_gpu ? 1 << 16 : 1 << 8) + 16};
  for_each("particle_census", kernel.batches.threads(), kernel);
  const auto own = download(tally.data(), tally.size());
  Values all(own.begin(), own.end());
  for (int n = 0; n < Kernel::deposited_at; ++n) {
    all[n] = limb_of(from_limbs(&own[n - n % limbs]), n % limbs);
  }
  ranks::sum(all);
  return all;
}

/// Collective.
template <class Real>
output::Record particle_statistics(const Case& setup, const CensusKernel<Real>& kernel,
                                   double time) {
  using Kernel = CensusKernel<Real>;
  const Grid& grid = setup.grid;
  const Values tally = take_census(kernel, grid.nz);
  Report report(grid);

  double count = 0;
  for (int k = 0; k < grid.nz; ++k) count += tally[Kernel::levels_at + k];
  report.series("particle_count", "number of particles", units::none, count);
  if (setup.particles->settling != 0) {
    report.series("particle_deposited", "number of particles that have settled on a wall",
                  units::none, tally[Kernel::deposited_at]);
  }
  report.profile("particle_concentration", "particles per volume", Units{.metre = -3},
                 tabulate(grid.nz, [&](int k) {
                   return tally[Kernel::levels_at + k] /
                          (grid.length_x * grid.length_y * grid.dz(k));
                 }));

  const auto moments = [&](int m) {
    return Moments{from_limbs(&tally[2 * m * limbs]), from_limbs(&tally[(2 * m + 1) * limbs])}
        .mean_and_variance(static_cast<std::int64_t>(count));
  };
  const double age = time - setup.time.start;
  constexpr Units area = units::length * units::length;
  for (int axis = 0; axis < 3; ++axis) {
    const char letter = "xyz"[axis];
    const std::string name = fmt::format("particle_{}", letter);
    const double length = lengths_of(grid)[axis];
    const double frame = axis < 2 ? setup.forcing.frame_velocity[axis] * age : 0;
    report.series(name, fmt::format("mean {} of the particles", letter), units::length,
                  moments(axis)[0] * length + frame);
    report.series(name + "_variance", fmt::format("variance of the particles' {}", letter), area,
                  moments(axis)[1] * length * length);
    report.series(name + "_dispersion",
                  fmt::format("variance of the particles' displacement along {}", letter), area,
                  moments(3 + axis)[1] * length * length);
  }
  return std::move(report).finish();
}

}  // namespace slabflow
