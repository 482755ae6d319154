#pragma once

#include <cstddef>
#include <vector>

#include "kernels/level/metrics.hpp"
#include "kernels/pressure/fourier.hpp"
#include "mesh/exchange.hpp"

namespace slabflow {

/// How what enters a rank's levels changes what leaves them, for one mode.
template <class Real>
struct RankResponse {
  Real upward;     ///< from below, through to the rank above
  Real reflected;  ///< from below, back to the rank below
  Real downward;   ///< from above, through to the rank below
};

/// For each horizontal mode with eigenvalue -lambda, solves over all ranks
///     below[k] (p[k-1] - p[k]) + above[k] (p[k+1] - p[k]) - lambda p[k] = source[k].
/// The mean mode is zero on the top level.
///
/// Each rank sends two planes, in slices to all ranks; each joins the ranks' ends for its slice of
/// the modes and sends two planes back. No rank waits for a sweep through another.
template <class Real>
class Tridiagonal {
 public:
  /// `coupling` covers all levels of the domain.
  Tridiagonal(const Layout& layout, double inverse_dx, double inverse_dy,
              const std::vector<BelowAbove<Real>>& coupling);

  /// With several ranks, these two come before `solve`.
  void find_ends(Real* spectrum) const;
  void join_ends();

  void solve(Real* spectrum) const;

  /// `solve` in parts: up through all levels in their order, then down.
  void sweep_up(Real* spectrum, Levels some) const;
  void sweep_down(Real* spectrum, Levels some) const;

  [[nodiscard]] std::size_t bytes() const;

 private:
  [[nodiscard]] auto sweeps(Real* spectrum) const;
  void trade_ends(bool outward);

  Levels levels_;
  int modes_;
  Levels slice_;  ///< the modes that this rank joins
  DeviceArray<BelowAbove<Real>> coupling_;
  DeviceArray<Real> pivots_;
  DeviceArray<BelowAbove<Real>> ends_;         ///< [column]
  DeviceArray<BelowAbove<Real>> slice_ends_;   ///< [rank][column of the slice]
  DeviceArray<RankResponse<Real>> responses_;  ///< [rank][mode of the slice]
  Exchange exchange_;
};

}  // namespace slabflow
