#pragma once

#include <array>

#include "kernels/launch/slab.hpp"
#include "kernels/level/air.hpp"
#include "kernels/level/metrics.hpp"
#include "kernels/level/mixing_length.hpp"
#include "kernels/physics/flow.hpp"

namespace slabflow {

template <class Real>
using ViscosityLevel = LevelTerms<Real, VerticalSpacing, MixingLength, CentreAir>;

template <class Real>
struct CorrectionArguments {
  Coefficients<Real> constants;
  Flow<Real> raw;         ///< before the projection
  Field<Real> potential;  ///< the pressure times the stage's share of the step
  const Real* bulk_shift = nullptr;
  std::array<Real*, 4> next{};  ///< u, v, w and the eddy viscosity
};

/// Ends a stage: takes the pressure gradient off the velocity, and computes the eddy viscosity and
/// the rates of the result in the same pass.
template <class Real>
void correct_flow(unsigned features, const CorrectionArguments<Real>& arguments,
                  const Slab<ViscosityLevel<Real>>& slab);

}  // namespace slabflow
