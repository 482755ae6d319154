#pragma once

#include "kernels/particles/arrays.hpp"
#include "kernels/particles/interpolation.hpp"
#include "kernels/physics/flow.hpp"

namespace slabflow {

template <class Real>
struct MoveArguments {
  ParticleArrays<Real> cloud;
  Locator<Real> locate;
  ParticleWalls<Real> walls;
  Stage<Real> stage;
  bool first_stage = false;  ///< reads no shift
  bool last_stage = false;   ///< adds the shift to the start
  /// Over each length of the domain, the share of the step that this move takes.
  std::array<Real, 3> scale{};
  std::array<Real, 2> ground_velocity{};  ///< as the moving frame sees it
  const Real* subsidence = nullptr;       ///< by level, if there is any
};

/// One Runge-Kutta stage: samples the wind at each particle and moves it. `Source` is `DirectSides`
/// or `PackedSides`.
template <class Real, class Source>
void move_particles(const MoveArguments<Real>& arguments, const WindSampler<Real, Source>& wind);

/// Moves all alike along x and y, by these shares of the domain's lengths.
template <class Real>
void slide_particles(const ParticleArrays<Real>& cloud, std::array<Real, 2> shift);

template <class Real>
void pack_sides(const Layout& layout, const DirectSides<Real>& fields,
                const PackedSides<Real>& lattice);

}  // namespace slabflow
