#pragma once

#include "kernels/particles/place.hpp"
#include "mesh/grid.hpp"

namespace slabflow {

/// Layer k lies round face k, between the centres of levels k - 1 and k. The lowest and the highest
/// layer go on to the walls. A particle belongs to the rank that has the level of its layer's
/// number.
template <class Real>
struct alignas(16) Layer {
  Place<Real> first;
  Place<Real> last;
  Real fraction_at_first;  ///< fractions are 0 at the lower centre and 1 at the upper
  Real fraction_per_place;
  Real fraction_at_face;
  Real thickness;      ///< from centre to centre
  Real lower_density;  ///< over that on the face
  Real upper_density;
};

/// The eight cells whose centres surround a particle, and where it is among them.
template <class Real>
struct Spot {
  Between<Real> x;
  Between<Real> y;
  Between<Real> z;  ///< its fraction leaves [0, 1] in the half cell next to a wall
  Layer<Real> layer;
};

template <class Real>
struct Locator {
  PeriodicAxis<Real> x;
  PeriodicAxis<Real> y;
  const Layer<Real>* layers = nullptr;  ///< of the whole domain
  const int* lowest_layers = nullptr;   ///< in each of many equal bins of height
  int bin_shift = 0;
  Levels own;

  [[nodiscard]] SLABFLOW_INLINE int layer_at(Place<Real> z) const {
    int k = lowest_layers[z >> bin_shift];
    SLABFLOW_ROLLED while (z > layers[k].last)++ k;
    return k;
  }

  /// Never points outside this rank's fields.
  [[nodiscard]] SLABFLOW_INLINE Spot<Real> operator()(const Position<Real>& at) const {
    const int k = clamped(layer_at(at[2]), own.begin, own.end - 1);
    const Layer<Real> layer = layers[k];
    const Real height = static_cast<Real>(clamped(at[2], layer.first, layer.last) - layer.first);
    return {x.locate(at[0]),
            y.locate(at[1]),
            {k, layer.fraction_at_first + height * layer.fraction_per_place},
            layer};
  }
};

}  // namespace slabflow
