#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "kernels/physics/arithmetic.hpp"

namespace slabflow {

/// How fast the flow changes in a cell, per second. The largest ones set the time step.
/// None is negative or NaN: a flow that is not finite has an infinite rate.
template <class Real>
struct Rates {
  Real advection = 0;
  Real diffusion = 0;
  Real frequency_squared = 0;

  SLABFLOW_INLINE void include(const Rates& other) {
    advection = larger(advection, other.advection);
    diffusion = larger(diffusion, other.diffusion);
    frequency_squared = larger(frequency_squared, other.frequency_squared);
  }
};

/// The largest rates so far, as the bits of floats: those order like integers, for which there is
/// an atomic maximum. Rounding also gives every back end and strategy the same step.
struct Peaks {
  std::array<std::uint32_t, 3> bits;

  template <class Real>
  SLABFLOW_INLINE void raise(const Rates<Real>& rates) {
    raise(0, static_cast<float>(rates.advection));
    raise(1, static_cast<float>(rates.diffusion));
    raise(2, static_cast<float>(rates.frequency_squared));
  }

  /// In the order of the members of Rates.
  [[nodiscard]] SLABFLOW_INLINE float rate(int n) const {
    float value = 0;
    memcpy(&value, &bits[n], sizeof value);
    return value;
  }

 private:
  SLABFLOW_INLINE void raise(int n, float rate) {
    std::uint32_t value = 0;
    memcpy(&value, &rate, sizeof value);
    if (value > *static_cast<volatile std::uint32_t*>(&bits[n])) {
      Kokkos::atomic_fetch_max(&bits[n], value);
    }
  }
};

}  // namespace slabflow
