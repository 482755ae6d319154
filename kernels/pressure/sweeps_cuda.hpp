#pragma once

#include "kernels/launch/early_start_cuda.hpp"
#include "kernels/pressure/sweeps.hpp"

/// On a GPU each thread holds a piece of one mode's column in registers, so that memory is read and
/// written once, and even a small grid has enough threads.
namespace slabflow::gpu {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imaginary;
};

/// What a sweep through one piece does to the value that enters it.
template <class Real>
struct Passage {
  Complex<Real> offset;
  Real gain;

  __device__ Complex<Real> operator()(Complex<Real> entering) const {
    return {offset.real + gain * entering.real, offset.imaginary + gain * entering.imaginary};
  }
};

/// One sweep through all pieces of the block's columns, in place. `step(value, n, carried)` is
/// `eliminate` or `substitute` on the piece's level n.
template <bool Upward, int Length, class Real, class Step>
__device__ __forceinline__ void sweep_pieces(Complex<Real> (&values)[Length], int count,
                                             Complex<Real> carried, const Step& step) {
  __shared__ Passage<Real> passages[max_block_threads];
  const int width = static_cast<int>(blockDim.x);
  const int depth = static_cast<int>(blockDim.y);
  const int piece =
      Upward ? static_cast<int>(threadIdx.y) : depth - 1 - static_cast<int>(threadIdx.y);
  Passage<Real>* column = passages + threadIdx.x;
  const auto each_level = [&](const auto& visit) {
#pragma unroll
    for (int turn = 0; turn < Length; ++turn) {
      const int n = Upward ? turn : Length - 1 - turn;
      if (n < count) visit(n);
    }
  };
  const auto through = [&](int n, Complex<Real> from) {
    return Complex<Real>{step(values[n].real, n, from.real),
                         step(values[n].imaginary, n, from.imaginary)};
  };

  Passage<Real> own{{0, 0}, 1};
  each_level([&](int n) { own = {through(n, own.offset), step(Real(0), n, own.gain)}; });
  column[piece * width] = own;
  __syncthreads();
#pragma unroll 4
  for (int earlier = 0; earlier < piece; ++earlier) carried = column[earlier * width](carried);
  each_level([&](int n) { values[n] = carried = through(n, carried); });
}

template <int Length, class Real>
__global__ void __launch_bounds__(Length > 8          ? max_block_threads
                                  : sizeof(Real) == 4 ? 1024
                                                      : 768,
                                  1) sweep_in_pieces(const Sweeps<Real> sweeps) {
  wait_for_earlier_kernels();
  const int mode = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int first = static_cast<int>(threadIdx.y) * Length;
  const int count = sweeps.levels - first;
  const BelowAbove<Real>* coupling = sweeps.coupling + first;
  const BelowAbove<Real> real = sweeps.entering(2 * mode);
  const BelowAbove<Real> imaginary = sweeps.entering(2 * mode + 1);
  auto* stored = reinterpret_cast<Complex<Real>*>(sweeps.values) + sweeps.row(first) + mode;
  const Real* stored_pivots = sweeps.pivots + sweeps.row(first) + mode;

  Complex<Real> values[Length];
  Real pivots[Length];
#pragma unroll
  for (int n = 0; n < Length; ++n) {
    const int offset = smaller(n, count - 1) * sweeps.modes;
    values[n] = stored[offset];
    pivots[n] = stored_pivots[offset];
  }
  sweep_pieces<true>(values, count, Complex<Real>{real.below, imaginary.below},
                     [&](Real value, int n, Real carried) {
                       return eliminate(value, pivots[n], coupling[n].below, carried);
                     });
  sweep_pieces<false>(values, count, Complex<Real>{real.above, imaginary.above},
                      [&](Real value, int n, Real carried) {
                        return substitute(value, pivots[n], coupling[n].above, carried);
                      });
#pragma unroll
  for (int n = 0; n < Length; ++n) {
    if (n < count) stored[n * sweeps.modes] = values[n];
  }
}

/// Returns false if the columns are too tall for one block.
template <int Length, class Real>
bool try_pieces(const Sweeps<Real>& sweeps, std::size_t least_bytes) {
  const int depth = pieces(sweeps.levels, Length);
  int width = 16;  // the modes are padded to a multiple of this
  while (width * depth > max_block_threads / 2 && width * sizeof(Complex<Real>) > least_bytes) {
    width /= 2;
  }
  if (width * depth > max_block_threads) return false;
  start_early(sweep_in_pieces<Length, Real>, sweeps.modes / width, dim3(width, depth), 0, sweeps);
  return true;
}

/// Short pieces leave room for more threads; long ones keep tall columns in one block.
template <class Real>
bool sweep_on_chip(const Sweeps<Real>& sweeps) {
  if (sweeps.levels <= 256) return try_pieces<8>(sweeps, 64);
  return try_pieces<16>(sweeps, 64) || try_pieces<16>(sweeps, 32);
}

}  // namespace slabflow::gpu
