#pragma once

#include "solver/case/case.hpp"

namespace slabflow {

/// Three-stage Runge-Kutta is stable up to this.
constexpr double largest_courant_number(Advection scheme) {
  return scheme == Advection::upwind5 ? 1.43 : 1.73;
}

}  // namespace slabflow
