#pragma once

#include <array>
#include <cstddef>

#include "kernels/launch/slab.hpp"
#include "kernels/level/metrics.hpp"

/// Thomas's algorithm on this rank's levels, for every mode, with pivots known beforehand.
/// Both sweeps are then affine in the value that enters them, so a column can be cut anywhere:
/// each piece sweeps from zero, the pieces' ends are joined, and each piece sweeps again.
namespace slabflow {

template <class Real>
struct Sweeps {
  Real* values = nullptr;        ///< [level][mode][real, imaginary]
  const Real* pivots = nullptr;  ///< [level][mode], inverted
  const BelowAbove<Real>* coupling = nullptr;
  int modes = 0;
  int levels = 0;
  /// Per column, what enters from the rank below and from the rank above. Null on a single rank.
  BelowAbove<Real>* ends = nullptr;

  [[nodiscard]] SLABFLOW_INLINE std::size_t row(int k) const {
    return static_cast<std::size_t>(k) * modes;
  }

  [[nodiscard]] SLABFLOW_INLINE BelowAbove<Real> entering(int column) const {
    return ends == nullptr ? BelowAbove<Real>{0, 0} : ends[column];
  }
};

template <class Real>
SLABFLOW_INLINE Real eliminate(Real source, Real pivot, Real coupling, Real from_below) {
  return pivot * (coupling * from_below - source);
}

template <class Real>
SLABFLOW_INLINE Real substitute(Real eliminated, Real pivot, Real coupling, Real from_above) {
  return eliminated + pivot * coupling * from_above;
}

/// Keeps a decaying factor out of the subnormal numbers, on which a CPU is slow.
template <class Real>
SLABFLOW_INLINE Real negligible_to_zero(Real factor) {
  return factor > Real(1e-20) ? factor : 0;
}

/// A CPU thread takes a band of modes at a time.
inline constexpr int band_modes = on_gpu ? 1 : 256;

/// Calls `visit(column in band, value, pivot)` for each column of a band on level k.
template <class Real, class Visit>
SLABFLOW_INLINE void visit_band(const Sweeps<Real>& sweeps, int first, int k, const Visit& visit) {
  const int count = smaller(band_modes, sweeps.modes - first);
  Real* __restrict__ values = sweeps.values + 2 * (sweeps.row(k) + first);
  const Real* __restrict__ pivots = sweeps.pivots + sweeps.row(k) + first;
  for (int mode = 0; mode < count; ++mode) {
    visit(2 * mode, values[2 * mode], pivots[mode]);
    visit(2 * mode + 1, values[2 * mode + 1], pivots[mode]);
  }
}

/// One sweep through some of the rank's levels, which goes on from where the last one ended.
template <bool Upward, class Real>
void sweep_in_bands(const Sweeps<Real>& sweeps, Levels levels) {
  for_each(
      "tridiagonal", pieces(sweeps.modes, band_modes), SLABFLOW_LAMBDA(std::int64_t band) {
        const int first = static_cast<int>(band) * band_modes;
        const auto step = [&](int k, const auto& carried) {
          const BelowAbove<Real> coupling = sweeps.coupling[k];
          visit_band(sweeps, first, k, [&](int n, Real& value, Real pivot) {
            value = Upward ? eliminate(value, pivot, coupling.below, carried(n))
                           : substitute(value, pivot, coupling.above, carried(n));
          });
        };
        for (int turn = 0; turn < levels.count(); ++turn) {
          const int k = Upward ? levels.begin + turn : levels.end - 1 - turn;
          const int before = Upward ? k - 1 : k + 1;
          if (before >= 0 && before < sweeps.levels) {
            const Real* values = sweeps.values + 2 * (sweeps.row(before) + first);
            step(k, [&](int n) { return values[n]; });
          } else {
            step(k, [&](int n) {
              const BelowAbove<Real> entering = sweeps.entering(2 * first + n);
              return Upward ? entering.below : entering.above;
            });
          }
        }
      });
}

/// Writes to `ends` what would leave this rank downward and upward if nothing entered it.
template <class Real>
void find_ends(const Sweeps<Real>& sweeps) {
  for_each(
      "tridiagonal_ends", pieces(sweeps.modes, band_modes), SLABFLOW_LAMBDA(std::int64_t band) {
        const int first = static_cast<int>(band) * band_modes;
        const int columns = 2 * smaller(band_modes, sweeps.modes - first);
        std::array<Real, 2 * band_modes> upward{};
        std::array<Real, 2 * band_modes> downward{};
        std::array<Real, 2 * band_modes> reach{};  // of this level's value to the lowest level
        for (Real& value : reach) value = 1;
        for (int k = 0; k < sweeps.levels; ++k) {
          const BelowAbove<Real> coupling = sweeps.coupling[k];
          visit_band(sweeps, first, k, [&](int n, const Real& value, Real pivot) {
            upward[n] = eliminate(value, pivot, coupling.below, upward[n]);
            downward[n] += reach[n] * upward[n];
            reach[n] = negligible_to_zero(reach[n] * pivot * coupling.above);
          });
        }
        for (int n = 0; n < columns; ++n) sweeps.ends[2 * first + n] = {downward[n], upward[n]};
      });
}

}  // namespace slabflow
