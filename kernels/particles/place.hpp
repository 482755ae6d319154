#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "kernels/physics/arithmetic.hpp"

/// Coordinates in fixed point. All their bits count, wherever in the domain a particle is, and the
/// periodic wrap is the integer's own.
namespace slabflow {

/// A fraction of the domain's length along one axis, in units of 2^-32 or 2^-64.
template <class Real>
using Place = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

template <class Real>
using Position = std::array<Place<Real>, 3>;

template <class Real>
inline constexpr int place_bits = 8 * sizeof(Real);

template <class Real>
inline constexpr Place<Real> last_place = ~Place<Real>{0};

template <class Real>
inline constexpr Real places_per_lap = sizeof(Real) == 4 ? 0x1p32 : 0x1p64;

using Unsigned128 = __uint128_t;

/// A place in the lower half, and a whole number in the upper.
template <class Real>
using Wide = std::conditional_t<sizeof(Real) == 4, std::uint64_t, Unsigned128>;

/// For fractions from 0 to 1.
template <class Real>
Place<Real> place_at(double fraction) {
  return fraction < 1 ? static_cast<Place<Real>>(fraction * places_per_lap<Real>)
                      : last_place<Real>;
}

template <class Real>
SLABFLOW_INLINE std::uint64_t widened(Place<Real> place) {
  return std::uint64_t{place} << (64 - place_bits<Real>);
}

template <class Real>
SLABFLOW_INLINE Place<Real> narrowed(std::uint64_t place) {
  return static_cast<Place<Real>>(place >> (64 - place_bits<Real>));
}

template <class Real>
struct Moved {
  Place<Real> place;
  int laps;  ///< how often it passed the end of the axis, less how often the start
};

/// `shift` is in lengths of the domain. Whatever it is, NaN too, the result is a valid place.
template <class Real>
SLABFLOW_INLINE Moved<Real> moved(Place<Real> from, Real shift) {
  const auto rounded = [](Real value) { return static_cast<Wide<Real>>(std::llrint(value)); };
  const Real coarse = shift * Real(0x1p32);
  Wide<Real> to = from + (rounded(coarse) << (place_bits<Real> - 32));
  if constexpr (place_bits<Real> > 32) to += rounded((coarse - std::rint(coarse)) * 0x1p32);
  return {static_cast<Place<Real>>(to), static_cast<int>(to >> place_bits<Real>)};
}

/// A point between the centres of cells `face - 1` and `face`.
template <class Real>
struct Between {
  int face;
  Real fraction;  ///< 0 at the first centre, 1 at the second
};

template <class Real>
struct PeriodicAxis {
  unsigned cells = 1;
  Place<Real> half_cell = 0;

  static PeriodicAxis of(int cells) {
    return {static_cast<unsigned>(cells), place_at<Real>(0.5 / cells)};
  }

  [[nodiscard]] SLABFLOW_INLINE Between<Real> locate(Place<Real> place) const {
    const Wide<Real> in_cells = Wide<Real>{static_cast<Place<Real>>(place + half_cell)} * cells;
    return {static_cast<int>(in_cells >> place_bits<Real>),
            static_cast<Real>(static_cast<Place<Real>>(in_cells)) * (1 / places_per_lap<Real>)};
  }
};

}  // namespace slabflow
