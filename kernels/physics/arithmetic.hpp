#pragma once

#include <cmath>

#include "mesh/device.hpp"

/// By value and without branches, so that loops over them vectorise.
namespace slabflow {

template <class Real>
SLABFLOW_INLINE Real square(Real value) {
  return value * value;
}

template <class Real>
SLABFLOW_INLINE Real larger(Real a, Real b) {
  return a > b ? a : b;
}

template <class Real>
SLABFLOW_INLINE Real smaller(Real a, Real b) {
  return a < b ? a : b;
}

template <class Real>
SLABFLOW_INLINE Real clamped(Real value, Real low, Real high) {
  return smaller(larger(value, low), high);
}

/// |value|, but infinite for NaN, so that a maximum cannot lose it.
template <class Real>
SLABFLOW_INLINE Real magnitude(Real value) {
  return smaller(std::fabs(value), Real(INFINITY));
}

}  // namespace slabflow
