#pragma once

#include "kernels/physics/operators.hpp"
#include "kernels/stage/tendency.hpp"

namespace slabflow {

/// Writes `scale` times (1 / rho) div(rho u).
template <class Real>
void compute_divergence(const HorizontalSpacing<Real>& spacing, const Velocity<Real>& velocity,
                        Real scale, Real* result, const Slab<TendencyLevel<Real>>& slab);

}  // namespace slabflow
