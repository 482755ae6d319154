#pragma once

#include "kernels/particles/locator.hpp"
#include "kernels/physics/operators.hpp"

/// The wind at a particle. Each component is linear across its own axis and a quadratic spline
/// along it. Unlike plain trilinear interpolation, this has no divergence anywhere if the cells
/// have none, so it gathers particles nowhere. docs/particles.md has the formulas.
namespace slabflow {

template <class Real>
SLABFLOW_INLINE Real blend(Real from, Real to, Real fraction) {
  return from + fraction * (to - from);
}

/// Where a spot's cells lie in a field. Offsets 0 and 1 are the cells before and after its faces.
class Corners {
 public:
  template <class Real>
  SLABFLOW_INLINE Corners(const Layout& layout, const Spot<Real>& spot) : plane_(layout.plane) {
    const int j = spot.y.face;
    const int first = layout.start_of(spot.z.face - 1) + spot.x.face - 1;
    rows_ = {first + (j == 0 ? layout.ny - 1 : j - 1) * layout.pitch, first + j * layout.pitch,
             first + (j + 1 == layout.ny ? 0 : j + 1) * layout.pitch};
  }

  template <class Real>
  SLABFLOW_INLINE Real read(const Real* field, int di, int dj, int dk) const {
    const Real* row = field + (rows_[dj] + dk * plane_);
    return row[di];
  }

  template <class Real>
  SLABFLOW_INLINE Real bilinear(const Real* field, const Spot<Real>& spot, int dk) const {
    return blend(blend(read(field, 0, 0, dk), read(field, 1, 0, dk), spot.x.fraction),
                 blend(read(field, 0, 1, dk), read(field, 1, 1, dk), spot.x.fraction),
                 spot.y.fraction);
  }

 private:
  std::array<int, 3> rows_;
  int plane_;
};

/// The winds through the four upright sides of a cell: one wide read from the packed lattice.
template <class Real>
struct alignas(16) Sides {
  Real west;
  Real east;
  Real south;
  Real north;
};

template <class Real>
struct DirectSides {
  const Real* u;
  const Real* v;

  SLABFLOW_INLINE Sides<Real> operator()(const Spot<Real>& /*spot*/, const Corners& corners, int di,
                                         int dj, int dk) const {
    return {corners.read(u, di, dj, dk), corners.read(u, di + 1, dj, dk),
            corners.read(v, di, dj, dk), corners.read(v, di, dj + 1, dk)};
  }
};

/// The sides of this rank's cells, with one more column, row and level before the first.
template <class Real>
struct PackedSides {
  Sides<Real>* cells = nullptr;
  unsigned pitch = 0;
  unsigned plane = 0;
  Levels levels;

  /// A line of the cache holds eight entries. Padding puts the eight cells of a spot in eight
  /// different banks.
  static PackedSides shaped_for(int nx, int ny, Levels levels) {
    const auto pad = [](unsigned size, unsigned rest) { return size + (rest - size) % 8; };
    const unsigned pitch = pad(nx + 1, 2);
    return {nullptr, pitch, pad(pitch * (ny + 1), 4), levels};
  }

  [[nodiscard]] std::size_t size() const { return std::size_t{plane} * (levels.count() + 1); }

  SLABFLOW_INLINE Sides<Real> operator()(const Spot<Real>& spot, const Corners& /*corners*/, int di,
                                         int dj, int dk) const {
    const Sides<Real>* row = cells + (std::size_t{plane} * (spot.z.face - levels.begin + dk) +
                                      (pitch * (spot.y.face + dj) + spot.x.face));
    return row[di];
  }
};

/// The quadratic spline over two cells in a row, from the winds on each one's two faces.
template <class Real>
struct Spline {
  Real value;
  Real rise;  ///< per cell

  SLABFLOW_INLINE static Spline through(Real first_in, Real first_out, Real second_in,
                                        Real second_out, Real fraction) {
    const Real first = first_out - first_in;
    const Real second = second_out - second_in;
    return {second_in - square(1 - fraction) / 2 * first + square(fraction) / 2 * second,
            blend(first, second, fraction)};
  }
};

template <class Real, class Source>
struct WindSampler {
  Layout layout;
  HorizontalSpacing<Real> spacing;
  Source sides;
  const Real* w;

  struct LevelWind {
    Real u;
    Real v;
    Real divergence;  ///< horizontal
  };

  [[nodiscard]] SLABFLOW_INLINE LevelWind on_level(const Spot<Real>& spot, const Corners& corners,
                                                   int dk) const {
    const Sides<Real> sw = sides(spot, corners, 0, 0, dk);
    const Sides<Real> se = sides(spot, corners, 1, 0, dk);
    const Sides<Real> nw = sides(spot, corners, 0, 1, dk);
    const Sides<Real> ne = sides(spot, corners, 1, 1, dk);
    const Real x = spot.x.fraction;
    const Real y = spot.y.fraction;
    const auto u = Spline<Real>::through(blend(sw.west, nw.west, y), blend(sw.east, nw.east, y),
                                         blend(se.west, ne.west, y), blend(se.east, ne.east, y), x);
    const auto v =
        Spline<Real>::through(blend(sw.south, se.south, x), blend(sw.north, se.north, x),
                              blend(nw.south, ne.south, x), blend(nw.north, ne.north, x), y);
    return {u.value, v.value, u.rise * spacing.inverse_dx + v.rise * spacing.inverse_dy};
  }

  SLABFLOW_INLINE std::array<Real, 3> operator()(const Spot<Real>& spot) const {
    const Corners corners(layout, spot);
    const LevelWind lower = on_level(spot, corners, 0);
    const LevelWind upper = on_level(spot, corners, 1);
    const Layer<Real>& layer = spot.layer;

    // The upper level's weight bends, so that over the layer each level weighs as much as its half
    // cell is thick. On an even grid it is straight.
    const Real z = spot.z.fraction;
    const Real inside = clamped(z, Real(0), Real(1));
    const Real bend = 3 - 6 * layer.fraction_at_face;
    const Real weight = inside + bend * inside * (1 - inside);
    const Real upper_integral =
        square(inside) * ((1 + bend) / 2 - bend * inside * Real(1.0 / 3)) + larger(z - 1, Real(0));
    const Real lower_integral = z - upper_integral - layer.fraction_at_face;

    // Continuity gives the vertical spline from the one face in the layer.
    const Real mass_flux =
        corners.bilinear(w, spot, 1) -
        layer.thickness * (lower_integral * layer.lower_density * lower.divergence +
                           upper_integral * layer.upper_density * upper.divergence);
    const Real per_density = 1 / blend(layer.lower_density, layer.upper_density, weight);
    const Real mass_weight = weight * layer.upper_density * per_density;
    return {blend(lower.u, upper.u, mass_weight), blend(lower.v, upper.v, mass_weight),
            mass_flux * per_density};
  }
};

/// Trilinear between cell centres. The half cell next to a wall takes the nearest level.
template <class Real>
SLABFLOW_INLINE Real scalar_at(const Layout& layout, const Real* field, const Spot<Real>& spot) {
  const Corners corners(layout, spot);
  return blend(corners.bilinear(field, spot, 0), corners.bilinear(field, spot, 1),
               clamped(spot.z.fraction, Real(0), Real(1)));
}

}  // namespace slabflow
