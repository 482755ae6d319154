#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "mesh/scalar.hpp"

/// What the physics does with a `Real`, be it one number or Lanes of them.
namespace slabflow {

using std::fabs;
using std::sqrt;

SLABFLOW_INLINE bool all(bool condition) {
  return condition;
}

template <class Real>
SLABFLOW_INLINE Real either(bool first, Real a, Real b) {
  return first ? a : b;
}

template <class Real>
SLABFLOW_INLINE Real square(Real value) {
  return value * value;
}

template <class Real>
SLABFLOW_INLINE Real larger(Real a, Real b) {
  return either(a > b, a, b);
}

template <class Real>
SLABFLOW_INLINE Real smaller(Real a, Real b) {
  return either(a < b, a, b);
}

template <class Real>
SLABFLOW_INLINE Real clamped(Real value, Real low, Real high) {
  return smaller(larger(value, low), high);
}

/// The largest power of two that does not exceed |value|; 0 for 0.
SLABFLOW_INLINE float binade(float value) {
  std::uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  bits &= 0x7f800000;
  memcpy(&value, &bits, sizeof bits);
  return value;
}

/// |value|, but infinite for NaN, so that a maximum cannot lose it.
template <class Real>
SLABFLOW_INLINE Real magnitude(Real value) {
  return smaller(fabs(value), Real(INFINITY));
}

}  // namespace slabflow
