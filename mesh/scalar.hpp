#pragma once

#include <type_traits>

#include "mesh/device.hpp"

/// In the physics a `Real` is a float or a double, or on a CPU the Lanes of several cells.
namespace slabflow {

template <class Real>
struct ScalarOf {
  using Type = Real;
};

/// The type in which a `Real` is stored, and of what is the same in all its lanes.
template <class Real>
using Scalar = typename ScalarOf<Real>::Type;

template <class Real>
SLABFLOW_INLINE Real load(const Scalar<Real>* from) {
  if constexpr (std::is_arithmetic_v<Real>) {
    return *from;
  } else {
    return Real::load(from);
  }
}

}  // namespace slabflow
