#pragma once

#include "kernels/stage/tracers.hpp"

/// Lifting the cells of a scalar that lie below its floor. A cell's neighbours lie along the three
/// axes, as far as the layout's halo: undershoots are as wide as the scheme that made them.
namespace slabflow {

template <class Real>
struct BackfillArguments {
  HorizontalSpacing<Real> spacing;
  Real floor = 0;
  Real* scalar = nullptr;
  /// Scratch: how much a cell asks of each unit that its neighbours hold above the floor.
  Real* demand = nullptr;
  const Real* per_mass = nullptr;  ///< by level, in 1 / m for air of the floor's density
};

template <class Real>
void find_demand(const BackfillArguments<Real>& arguments, const Slab<TracerLevel<Real>>& slab);

/// Moves what was asked for. A cell that gives more than it has
/// is then below the floor in its turn.
template <class Real>
void meet_demand(const BackfillArguments<Real>& arguments, const Slab<TracerLevel<Real>>& slab);

/// A change to all cells of a level.
template <class Real>
struct Levy {
  Real share_taken = 0;  ///< of what a cell holds above the floor
  Real most_given = 0;   ///< to a cell below it
};

/// `levies` is in device memory, by level.
template <class Real>
void apply_levies(const BackfillArguments<Real>& arguments, const Levy<Real>* levies,
                  const Slab<TracerLevel<Real>>& slab);

}  // namespace slabflow
