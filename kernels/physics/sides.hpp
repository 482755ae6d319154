#pragma once

#include "mesh/site.hpp"

/// What lies between two cells, such as a flux, is needed by both. The physics asks its `Sides` for
/// such values in pairs, and the launcher decides whether a cell works out both or is handed the
/// one behind it by its neighbour.
namespace slabflow {

template <class Real>
struct Pair {
  Real behind;
  Real ahead;

  [[nodiscard]] SLABFLOW_INLINE Real sum() const { return behind + ahead; }
  [[nodiscard]] SLABFLOW_INLINE Real change() const { return ahead - behind; }
};

inline constexpr int side_slots = 2;

/// Each cell works out both. That suits a GPU, which has arithmetic to spare.
template <class Value>
struct RecomputedSides {
  using Real = Value;

  static constexpr bool hands_on = false;

  /// Whether this pass over the cells makes the kernel's output n.
  static constexpr bool makes(int /*n*/) { return true; }

  /// `value(side)` on both sides of a site along A. Each use along one axis that an output needs
  /// has a `Slot` of its own.
  template <Axis A, int Slot = 0, class At, class Function>
  [[nodiscard]] SLABFLOW_INLINE Pair<Real> both(At site, const Function& value) const {
    return {value(behind<A>(site)), value(ahead<A>(site))};
  }
};

}  // namespace slabflow
