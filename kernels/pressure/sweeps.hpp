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

/// A CPU thread takes a band of modes whose columns stay in its cache between the sweeps.
inline constexpr int band_modes = on_gpu ? 1 : 128;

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

template <class Real>
void sweep_in_bands(const Sweeps<Real>& sweeps) {
  for_each(
      "tridiagonal", pieces(sweeps.modes, band_modes), KOKKOS_LAMBDA(std::int64_t band) {
        const int first = static_cast<int>(band) * band_modes;
        const int columns = 2 * smaller(band_modes, sweeps.modes - first);
        std::array<Real, 2 * band_modes> carried{};
        for (int n = 0; n < columns; ++n) carried[n] = sweeps.entering(2 * first + n).below;
        for (int k = 0; k < sweeps.levels; ++k) {
          const Real below = sweeps.coupling[k].below;
          visit_band(sweeps, first, k, [&](int n, Real& value, Real pivot) {
            value = carried[n] = eliminate(value, pivot, below, carried[n]);
          });
        }
        for (int n = 0; n < columns; ++n) carried[n] = sweeps.entering(2 * first + n).above;
        for (int k = sweeps.levels - 1; k >= 0; --k) {
          const Real above = sweeps.coupling[k].above;
          visit_band(sweeps, first, k, [&](int n, Real& value, Real pivot) {
            value = carried[n] = substitute(value, pivot, above, carried[n]);
          });
        }
      });
}

/// Writes to `ends` what would leave this rank downward and upward if nothing entered it.
template <class Real>
void find_ends(const Sweeps<Real>& sweeps) {
  for_each(
      "tridiagonal_ends", pieces(sweeps.modes, band_modes), KOKKOS_LAMBDA(std::int64_t band) {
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

#ifdef SLABFLOW_CUDA
namespace gpu {

inline constexpr int piece_levels = 16;

/// Each thread holds a piece of one column in registers, so memory is read and written once.
template <class Real>
__global__ void __launch_bounds__(max_block_threads) sweep_in_pieces(const Sweeps<Real> sweeps) {
  struct Affine {
    Real gain;
    Real offset;
  };
  __shared__ Affine upward[max_block_threads];
  __shared__ Affine downward[max_block_threads];
  const int width = static_cast<int>(blockDim.x);
  const int lane = static_cast<int>(threadIdx.x);
  const int piece = static_cast<int>(threadIdx.y);
  const int column = static_cast<int>(blockIdx.x) * width + lane;
  const int first = piece * piece_levels;
  const int count = sweeps.levels - first;
  const BelowAbove<Real>* coupling = sweeps.coupling + first;
  const BelowAbove<Real> entering = sweeps.entering(column);

  Real values[piece_levels];
  Real pivots[piece_levels];
#pragma unroll
  for (int n = 0; n < piece_levels; ++n) {
    values[n] = n < count ? sweeps.values[2 * sweeps.row(first + n) + column] : 0;
    pivots[n] = n < count ? sweeps.pivots[sweeps.row(first + n) + column / 2] : 0;
  }

  Affine through{1, 0};
#pragma unroll
  for (int n = 0; n < piece_levels; ++n) {
    if (n >= count) continue;
    through = {eliminate<Real>(0, pivots[n], coupling[n].below, through.gain),
               eliminate(values[n], pivots[n], coupling[n].below, through.offset)};
  }
  upward[piece * width + lane] = through;
  __syncthreads();
  Real carried = entering.below;
  for (int other = 0; other < piece; ++other) {
    carried = upward[other * width + lane].offset + upward[other * width + lane].gain * carried;
  }
#pragma unroll
  for (int n = 0; n < piece_levels; ++n) {
    if (n < count)
      values[n] = carried = eliminate(values[n], pivots[n], coupling[n].below, carried);
  }

  through = {1, 0};
#pragma unroll
  for (int n = piece_levels - 1; n >= 0; --n) {
    if (n >= count) continue;
    through = {substitute<Real>(0, pivots[n], coupling[n].above, through.gain),
               substitute(values[n], pivots[n], coupling[n].above, through.offset)};
  }
  downward[piece * width + lane] = through;
  __syncthreads();
  carried = entering.above;
  for (int other = static_cast<int>(blockDim.y) - 1; other > piece; --other) {
    carried = downward[other * width + lane].offset + downward[other * width + lane].gain * carried;
  }
#pragma unroll
  for (int n = piece_levels - 1; n >= 0; --n) {
    if (n >= count) continue;
    carried = substitute(values[n], pivots[n], coupling[n].above, carried);
    sweeps.values[2 * sweeps.row(first + n) + column] = carried;
  }
}

}  // namespace gpu
#endif

/// Solves in place.
template <class Real>
void sweep(const Sweeps<Real>& sweeps) {
#ifdef SLABFLOW_CUDA
  // The padded number of columns is a multiple of every width.
  const int depth = pieces(sweeps.levels, gpu::piece_levels);
  int width = warp_threads;
  while (width * depth > max_block_threads / 2 && width * sizeof(Real) > 64) width /= 2;
  while (width * depth > max_block_threads && width > 4) width /= 2;
  if (width * depth <= max_block_threads) {
    gpu::sweep_in_pieces<<<2 * sweeps.modes / width, dim3(width, depth), 0,
                           device().cuda_stream()>>>(sweeps);
    check(cudaGetLastError());
    return;
  }
#endif
  sweep_in_bands(sweeps);
}

}  // namespace slabflow
