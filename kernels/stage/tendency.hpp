#pragma once

#include "kernels/launch/slab.hpp"
#include "kernels/level/air.hpp"
#include "kernels/level/forcing.hpp"
#include "kernels/level/metrics.hpp"
#include "kernels/physics/flow.hpp"

namespace slabflow {

template <class Real>
using TendencyLevel = LevelTerms<Real, VerticalSpacing, MassWeights, VerticalUpwinding, FaceAir,
                                 Sponge, Subsidence, LargeScale>;

template <class Real>
struct TendencyArguments {
  Coefficients<Real> constants;
  Stage<Real> stage;
  Flow<Real> now;
  Flow<Real> start;             ///< of the step
  std::array<Real*, 5> next{};  ///< u, v, w, heat, water
};

/// One stage of momentum, before the projection, and of the thermodynamic scalars.
template <class Real>
void advance_flow(unsigned features, const TendencyArguments<Real>& arguments,
                  const Slab<TendencyLevel<Real>>& slab);

}  // namespace slabflow
