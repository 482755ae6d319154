#include "kernels/pressure/tridiagonal.hpp"

#include <cmath>
#include <numbers>

#include "kernels/pressure/sweeps.hpp"

#ifdef SLABFLOW_CUDA
#include "kernels/pressure/sweeps_cuda.hpp"
#endif

namespace slabflow {
namespace {

/// Factorises one mode's matrix from the floor to the lid, in double precision, and keeps this
/// rank's pivots and, for a mode of its slice, every rank's response.
template <class Real>
struct Factorise {
  Layout layout;
  Modes modes;
  double inverse_dx;
  double inverse_dy;
  int rank_count;
  Levels slice;
  const BelowAbove<Real>* coupling;
  Real* pivots;
  RankResponse<Real>* responses;

  SLABFLOW_INLINE void operator()(std::int64_t number) const {
    const int along_x = static_cast<int>(number) % modes.across;
    const int along_y = static_cast<int>(number) / modes.across;
    const int mode = modes.index(along_x, along_y);
    const double lambda =
        square(2 * inverse_dx * std::sin(std::numbers::pi * along_x / layout.nx)) +
        square(2 * inverse_dy * std::sin(std::numbers::pi * along_y / layout.ny));
    // The diagonal's excess over the upper coupling: a sum of positive terms, so no digits cancel.
    double excess = 0;
    double pivot = 0;
    for (int rank = 0; rank < rank_count; ++rank) {
      const Levels levels = share_of(layout.nz, rank, rank_count);
      RankResponse<double> response{1, 0, 1};
      for (int k = levels.begin; k < levels.end; ++k) {
        const auto [below, above] = coupling[k];
        excess = lambda + below * excess * pivot;
        pivot = above + excess > 0 ? 1 / (above + excess) : 0;  // zero pins the mean mode
        if (layout.levels.holds(k)) {
          pivots[static_cast<std::size_t>(k - layout.levels.begin) * modes.padded + mode] =
              static_cast<Real>(pivot);
        }
        const double stored = static_cast<Real>(pivot);  // what the sweeps will use
        response.upward = negligible_to_zero(response.upward * stored * below);
        response.reflected += response.downward * response.upward;
        response.downward = negligible_to_zero(response.downward * stored * above);
      }
      if (rank_count > 1 && slice.holds(mode)) {
        responses[rank * slice.count() + mode - slice.begin] = {
            Real(response.upward), Real(response.reflected), Real(response.downward)};
      }
    }
  }
};

/// Turns what would leave each rank on its own into what really enters it.
template <class Real>
struct JoinEnds {
  int rank_count;
  int modes;
  const RankResponse<Real>* responses;
  BelowAbove<Real>* ends;

  SLABFLOW_INLINE void operator()(std::int64_t column) const {
    const auto response = [&](int rank) { return responses[rank * modes + column / 2]; };
    const auto end = [&](int rank) -> BelowAbove<Real>& { return ends[2 * rank * modes + column]; };
    Real carried = 0;
    for (int rank = 0; rank < rank_count; ++rank) {
      const BelowAbove<Real> leaving = end(rank);
      end(rank) = {carried, leaving.below + response(rank).reflected * carried};
      carried = leaving.above + response(rank).upward * carried;
    }
    carried = 0;
    for (int rank = rank_count - 1; rank >= 0; --rank) {
      const Real leaving_downward = end(rank).above;
      end(rank).above = carried;
      carried = leaving_downward + response(rank).downward * carried;
    }
  }
};

}  // namespace

template <class Real>
Tridiagonal<Real>::Tridiagonal(const Layout& layout, double inverse_dx, double inverse_dy,
                               const std::vector<BelowAbove<Real>>& coupling)
    : levels_(layout.levels),
      modes_(Modes(layout.nx, layout.ny).padded),
      slice_(share_of(modes_, ranks::rank(), ranks::count())),
      coupling_(to_device("vertical coupling", coupling)),
      pivots_(large_array<Real>("pivots", static_cast<std::size_t>(modes_) * levels_.count())) {
  if (ranks::count() > 1) {
    const auto joined = static_cast<std::size_t>(ranks::count()) * slice_.count();
    ends_ = decltype(ends_)("column ends", 2 * static_cast<std::size_t>(modes_));
    slice_ends_ = decltype(slice_ends_)("column ends of all ranks", 2 * joined);
    responses_ = decltype(responses_)("rank responses", joined);
  }
  const Modes modes(layout.nx, layout.ny);
  for_each("factorise", modes.count,
           Factorise<Real>{layout, modes, inverse_dx, inverse_dy, ranks::count(), slice_,
                           coupling_.data(), pivots_.data(), responses_.data()});
}

template <class Real>
auto Tridiagonal<Real>::sweeps(Real* spectrum) const {
  return Sweeps<Real>{spectrum, pivots_.data(),  coupling_.data() + levels_.begin,
                      modes_,   levels_.count(), ends_.data()};
}

template <class Real>
void Tridiagonal<Real>::find_ends(Real* spectrum) const {
  slabflow::find_ends(sweeps(spectrum));
}

template <class Real>
void Tridiagonal<Real>::trade_ends(bool outward) {
  const auto own_columns = 2 * static_cast<std::size_t>(slice_.count());
  for (int rank = 0; rank < ranks::count(); ++rank) {
    const Levels slice = share_of(modes_, rank, ranks::count());
    const auto columns = 2 * static_cast<std::size_t>(slice.count());
    auto* of_this_rank = ends_.data() + 2 * slice.begin;
    auto* of_that_rank = slice_ends_.data() + rank * own_columns;
    if (outward) {
      exchange_.send(rank, of_this_rank, columns);
      exchange_.receive(rank, of_that_rank, own_columns);
    } else {
      exchange_.send(rank, of_that_rank, own_columns);
      exchange_.receive(rank, of_this_rank, columns);
    }
  }
  exchange_.complete();
}

template <class Real>
void Tridiagonal<Real>::join_ends() {
  trade_ends(true);
  for_each("join_ends", 2 * slice_.count(),
           JoinEnds<Real>{ranks::count(), slice_.count(), responses_.data(), slice_ends_.data()});
  trade_ends(false);
}

template <class Real>
void Tridiagonal<Real>::solve(Real* spectrum) const {
#ifdef SLABFLOW_CUDA
  if (gpu::sweep_on_chip(sweeps(spectrum))) return;
#endif
  sweep_up(spectrum, levels_);
  sweep_down(spectrum, levels_);
}

template <class Real>
void Tridiagonal<Real>::sweep_up(Real* spectrum, Levels some) const {
  sweep_in_bands<true>(sweeps(spectrum), {some.begin - levels_.begin, some.end - levels_.begin});
}

template <class Real>
void Tridiagonal<Real>::sweep_down(Real* spectrum, Levels some) const {
  sweep_in_bands<false>(sweeps(spectrum), {some.begin - levels_.begin, some.end - levels_.begin});
}

template <class Real>
std::size_t Tridiagonal<Real>::bytes() const {
  return (pivots_.size() + 2 * (ends_.size() + slice_ends_.size()) + 3 * responses_.size()) *
         sizeof(Real);
}

template class Tridiagonal<float>;
template class Tridiagonal<double>;

}  // namespace slabflow
