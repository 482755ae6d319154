#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include "mesh/device.hpp"
#include "mesh/grid.hpp"

namespace slabflow {

/// The widest reach of any stencil, in cells.
inline constexpr int max_halo = 3;

/// Where a cell and its nearest neighbours lie in a GPU block's own copy of some fields.
struct StagedPlace {
  int stride = 0;  ///< from cell to cell in x; 0 if there is no such copy
  int pitch = 0;
  std::array<int, 3> levels{};  ///< of the cells below, here and above
  int own = 0;                  ///< in fields that are read at the cell alone
};

/// Where one cell and its neighbours lie in every field.
struct Cell {
  int index;
  std::array<int, 2 * max_halo + 1> rows;  ///< from this row to rows j - 3 ... j + 3, periodic
  int plane;
  int i;
  int j;
  int k;
  StagedPlace staged{};
};

/// How a field lies in memory: x fastest, with ghost cells; y wraps round, with none; then this
/// rank's levels between `halo` ghost levels, which stay zero beyond a wall.
struct Layout {
  /// Writing a whole sector spares the memory system from reading the rest of it.
  static constexpr int sector_bytes = 32;

  int nx = 0;
  int ny = 0;
  int nz = 0;
  Levels levels;
  int halo = 0;
  int images = 0;  ///< ghost cells at each end of a row, at least `halo`
  int pitch = 0;
  int plane = 0;

  Layout() = default;

  Layout(const Grid& grid, Levels own, int reach, int word_bytes)
      : nx(grid.nx), ny(grid.ny), nz(grid.nz), levels(own), halo(reach) {
    pitch = pitch_for(nx, halo, word_bytes);
    plane = static_cast<int>(plane_for(grid, halo, word_bytes));
    const int sector = sector_bytes / word_bytes;
    images = pitch - nx >= 2 * sector ? sector : halo;
  }

  /// Rows start on a cache line where that wastes little.
  static int pitch_for(int cells, int reach, int word_bytes) {
    int words = 128 / word_bytes;
    while (words * word_bytes > 32 && words * 16 > cells) words /= 2;
    return (cells + 2 * reach + words - 1) / words * words;
  }

  /// In a CPU's first cache, levels that lie whole pages apart would compete for one set.
  static std::int64_t plane_for(const Grid& grid, int reach, int word_bytes) {
    const std::int64_t words = std::int64_t{pitch_for(grid.nx, reach, word_bytes)} * grid.ny;
    constexpr int quarter_page = 1024;
    constexpr int nine_lines = 9 * 64;
    const bool competes = !on_gpu && words * word_bytes % quarter_page == 0;
    return competes ? words + nine_lines / word_bytes : words;
  }

  [[nodiscard]] SLABFLOW_INLINE std::size_t words() const {
    return static_cast<std::size_t>(plane) * (levels.count() + 2 * halo);
  }

  [[nodiscard]] SLABFLOW_INLINE std::int64_t cells_in(Levels range) const {
    return std::int64_t{nx} * ny * range.count();
  }

  [[nodiscard]] SLABFLOW_INLINE int start_of(int k) const { return (k - levels.begin) * plane; }

  [[nodiscard]] SLABFLOW_INLINE Cell cell(int i, int j, int k) const {
    const auto north = [this](int row) { return row + 1 == ny ? 0 : row + 1; };
    const auto south = [this](int row) { return row == 0 ? ny - 1 : row - 1; };
    const int n1 = north(j);
    const int n2 = north(n1);
    const int s1 = south(j);
    const int s2 = south(s1);
    return {start_of(k) + j * pitch + i,
            {(south(s2) - j) * pitch, (s2 - j) * pitch, (s1 - j) * pitch, 0, (n1 - j) * pitch,
             (n2 - j) * pitch, (north(n2) - j) * pitch},
            plane,
            i,
            j,
            k};
  }

  /// The n-th cell counted from the start of level `first`, x fastest.
  [[nodiscard]] SLABFLOW_INLINE Cell nth_cell(std::int64_t n, int first) const {
    const int number = static_cast<int>(n);
    const int row = number / nx;
    return cell(number % nx, row % ny, first + row / ny);
  }

  [[nodiscard]] SLABFLOW_INLINE bool has_images(int i) const {
    return i < images || i >= nx - images;
  }

  /// Calls `visit` with the distance from cell i of a row to each of its periodic images. Rows
  /// shorter than the halo have several on each side.
  template <class Visit>
  SLABFLOW_INLINE void for_images(int i, const Visit& visit) const {
    SLABFLOW_ROLLED for (int shift = nx; i - shift >= -images; shift += nx) visit(-shift);
    SLABFLOW_ROLLED for (int shift = nx; i + shift < nx + images; shift += nx) visit(shift);
  }

  template <class Real>
  SLABFLOW_INLINE void store(Real* field, const Cell& at, Real value) const {
    field[at.index] = value;
    for_images(at.i, [&](int shift) { field[at.index + shift] = value; });
  }

  /// Fills the ghost cells of the row that starts at `row`.
  template <class Real>
  SLABFLOW_INLINE void wrap_row(Real* row) const {
    constexpr int sector = sector_bytes / sizeof(Real);
    if (images == sector && nx >= sector) {  // the usual case, in two moves
      std::memcpy(row + nx, row, sector_bytes);
      std::memcpy(row - sector, row + nx - sector, sector_bytes);
      return;
    }
    for (int n = 0; n < images; ++n) {
      row[nx + n] = row[n];
      row[-1 - n] = row[nx - 1 - n];
    }
  }
};

/// Fields that follow one another in memory.
template <class Real>
struct FieldRange {
  Real* first = nullptr;
  std::size_t stride = 0;

  SLABFLOW_INLINE Real* operator[](int n) const { return first + n * stride; }
};

/// Fields of one layout in one allocation, zero at first.
template <class Real>
class FieldSet {
 public:
  FieldSet(const std::string& label, const Layout& layout, int count)
      : lead_(line + static_cast<std::size_t>(layout.halo) * layout.plane),
        stride_(stride_for(layout)),
        values_(large_array<Real>(label, stride_ * count)) {}

  /// Cell (0, 0) of field n's first own level.
  Real* operator[](int n) const { return values_.data() + n * stride_ + lead_; }

  [[nodiscard]] FieldRange<Real> from(int n) const { return {(*this)[n], stride_}; }
  [[nodiscard]] std::size_t bytes() const { return values_.size() * sizeof(Real); }

  static std::size_t stride_for(const Layout& layout) {
    // Whole pages plus a few lines, so that equal cells of different fields do not compete for
    // one cache set.
    constexpr std::size_t page = 4096 / sizeof(Real);
    return (layout.words() + page - 1) / page * page + 3 * line;
  }

 private:
  static constexpr std::size_t line = 128 / sizeof(Real);

  std::size_t lead_;
  std::size_t stride_;
  DeviceArray<Real> values_;
};

}  // namespace slabflow
