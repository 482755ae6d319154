#pragma once

#include <cstdint>

#include "mesh/layout.hpp"
#include "mesh/scalar.hpp"

/// Places on the staggered grid, as types: reading a field where it does not live fails to compile.
namespace slabflow {

enum class Axis : std::uint8_t { x, y, z, none };

/// A place X, Y and Z half cells from the centre of a cell. An odd number is on a face.
template <int X, int Y, int Z>
struct Site {
  const Cell& cell;

  static constexpr int z = Z;

  static constexpr bool on_face(Axis axis) {
    if (axis == Axis::x) return X % 2 != 0;
    return axis == Axis::y ? Y % 2 != 0 : Z % 2 != 0;
  }

  /// A cell owns its centre and its three lower faces.
  template <class Real>
  [[nodiscard]] SLABFLOW_INLINE const Real* find(const Real* field) const {
    constexpr int di = (X + 1) >> 1;
    constexpr int dj = (Y + 1) >> 1;
    constexpr int dk = (Z + 1) >> 1;
    if constexpr (-1 <= dk && dk <= 1) {
      const StagedPlace& staged = cell.staged;  // known when the kernel is compiled
      if (staged.stride != 0) {
        return field + (staged.levels[dk + 1] + dj * staged.pitch) + di * staged.stride;
      }
    }
    const Real* row = field + (cell.index + cell.rows[max_halo + dj] + dk * cell.plane);
    return row + di;
  }
};

using Centre = Site<0, 0, 0>;

template <Axis A, int Halves, int X, int Y, int Z>
SLABFLOW_INLINE auto shift(Site<X, Y, Z> site) {
  return Site<X + (A == Axis::x ? Halves : 0), Y + (A == Axis::y ? Halves : 0),
              Z + (A == Axis::z ? Halves : 0)>{site.cell};
}

template <Axis A, class At>
SLABFLOW_INLINE auto ahead(At site) {
  return shift<A, 1>(site);
}

template <Axis A, class At>
SLABFLOW_INLINE auto behind(At site) {
  return shift<A, -1>(site);
}

/// Where the cell's velocity along A lives; its centre for Axis::none.
template <Axis A>
SLABFLOW_INLINE auto home(const Cell& cell) {
  return behind<A>(Centre{cell});
}

/// The axis across whose faces a site lies; Axis::none at a centre.
template <class At>
inline constexpr Axis face_of = At::on_face(Axis::x)   ? Axis::x
                                : At::on_face(Axis::y) ? Axis::y
                                : At::on_face(Axis::z) ? Axis::z
                                                       : Axis::none;

/// A field that lives on the faces across axis `Face`, or at the centres.
template <class Real, Axis Face = Axis::none>
struct Field {
  const Scalar<Real>* values = nullptr;

  template <class At>
  static constexpr bool is_off(Axis axis) {
    return At::on_face(axis) != (axis == Face);
  }

  template <class At>
  SLABFLOW_INLINE Real operator()(At site) const {
    static_assert(!is_off<At>(Axis::x) && !is_off<At>(Axis::y) && !is_off<At>(Axis::z),
                  "the field does not live here: use near()");
    return load<Real>(site.find(values));
  }

  /// For a field that a kernel reads nowhere else, and so stages without its neighbours.
  [[nodiscard]] SLABFLOW_INLINE Real only_in(const Cell& cell) const {
    return load<Real>(values + (cell.staged.stride != 0 ? cell.staged.own : cell.index));
  }

  /// The mean of the nearest values, at any site, times `factor`.
  template <class At>
  [[nodiscard]] SLABFLOW_INLINE Real near(At site, Scalar<Real> factor = 1) const {
    constexpr int count =
        1 << (int{is_off<At>(Axis::x)} + int{is_off<At>(Axis::y)} + int{is_off<At>(Axis::z)});
    return sum_near(site) * (factor / count);
  }

 private:
  template <class At>
  [[nodiscard]] SLABFLOW_INLINE Real sum_near(At site) const {
    constexpr Axis off = is_off<At>(Axis::z)   ? Axis::z
                         : is_off<At>(Axis::y) ? Axis::y
                         : is_off<At>(Axis::x) ? Axis::x
                                               : Axis::none;
    if constexpr (off == Axis::none) {
      return load<Real>(site.find(values));
    } else {
      return sum_near(behind<off>(site)) + sum_near(ahead<off>(site));
    }
  }
};

/// The three velocity components. Reading it on a face gives the component through that face.
template <class Real>
struct Velocity {
  Field<Real, Axis::x> u;
  Field<Real, Axis::y> v;
  Field<Real, Axis::z> w;

  template <class Wide>
  [[nodiscard]] SLABFLOW_INLINE Velocity<Wide> as() const {
    return {{u.values}, {v.values}, {w.values}};
  }

  template <class At>
  SLABFLOW_INLINE Real operator()(At site) const {
    if constexpr (face_of<At> == Axis::x) {
      return u(site);
    } else if constexpr (face_of<At> == Axis::y) {
      return v(site);
    } else {
      return w(site);
    }
  }
};

}  // namespace slabflow
