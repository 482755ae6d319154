#pragma once

#include "kernels/launch/slab.hpp"
#include "kernels/level/forcing.hpp"
#include "kernels/level/metrics.hpp"
#include "kernels/physics/flow.hpp"

namespace slabflow {

template <class Real>
using TracerLevel =
    LevelTerms<Real, VerticalSpacing, MassWeights, VerticalUpwinding, Sponge, Subsidence>;

/// Consecutive scalars that share an advection scheme.
struct TracerGroup {
  unsigned features = 0;
  int first = 0;  ///< field number
  int count = 0;
};

template <class Real>
struct TracerArguments {
  Coefficients<Real> constants;
  Stage<Real> stage;
  Carrier<Real> carrier;
  TracerGroup group;
  FieldRange<Real> start;
  FieldRange<Real> now;
  FieldRange<Real> next;
  /// [field][level]: a table under every strategy, as any number of tracers fits no small struct.
  const FieldForcing<Real>* forcing = nullptr;
  int nz = 0;
  const Real* floors = nullptr;  ///< by field: no face carries less
};

/// One stage of the tracers, and of the thermodynamic scalars if one of those is limited.
template <class Real>
void advance_tracers(const TracerArguments<Real>& arguments, Slab<TracerLevel<Real>> slab);

/// The same with the choices that only this kernel offers, on a GPU. With Launch::persistent it
/// takes `repeats` Euler steps in one launch, from `now` to `next` and back.
template <class Real>
void advance_tracers_on_trial(const TracerArguments<Real>& arguments,
                              const Slab<TracerLevel<Real>>& slab, const TracerOptions& options,
                              int repeats);

}  // namespace slabflow
