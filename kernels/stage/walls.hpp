#pragma once

#include <array>

#include "kernels/physics/wall.hpp"
#include "kernels/stage/correction.hpp"
#include "kernels/stage/tendency.hpp"

/// The slab kernels treat both walls as closed and free of stress. These two kernels, over the
/// wall levels alone, do the rest; so no slab kernel has a branch for a wall.
namespace slabflow {

template <class Real>
struct WallArguments {
  Layout layout;
  Coefficients<Real> constants;
  Flow<Real> flow;
  std::array<Wall<Real>, 2> walls;  ///< the first `count` are on this rank
  int count = 0;
};

/// Adds the wall fluxes to a stage's results. The ranges are indexed by field number.
template <class Real>
struct WallFluxArguments : WallArguments<Real> {
  Stage<Real> stage;
  const TendencyLevel<Real>* levels = nullptr;
  int first = 0;  ///< of the fields that it acts on, by forced position
  int count_of_fields = 0;
  FieldRange<Real> scalars;
  FieldRange<Real> next_velocity;
  FieldRange<Real> next_scalars;
};

template <class Real>
void add_wall_fluxes(const WallFluxArguments<Real>& arguments);

/// Solves the surface layer over rough walls, and puts its gradients into the eddy viscosity.
template <class Real>
struct SurfaceLayerArguments : WallArguments<Real> {
  unsigned features = 0;
  const ViscosityLevel<Real>* levels = nullptr;
  Real* eddy_viscosity = nullptr;
  Peaks* peaks = nullptr;
};

template <class Real>
void solve_surface_layer(const SurfaceLayerArguments<Real>& arguments);

}  // namespace slabflow
