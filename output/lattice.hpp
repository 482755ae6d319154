#pragma once

#include <array>
#include <optional>
#include <vector>

namespace slabflow::output {

/// Cells `begin` up to, but not including, `end`.
struct Range {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int count() const { return end - begin; }
};

/// The cells of a grid that a file holds.
struct Lattice {
  std::array<std::vector<double>, 3> faces;  ///< of the whole grid, along x, y and z
  std::array<Range, 3> cells;
  std::optional<int> normal;  ///< of a slice: the axis along which it has one cell

  [[nodiscard]] Lattice with_levels(Range levels) const {
    return {faces, {cells[0], cells[1], levels}, normal};
  }

  [[nodiscard]] std::vector<double> lower_faces(int axis) const {
    return {faces[axis].begin() + cells[axis].begin, faces[axis].begin() + cells[axis].end};
  }

  [[nodiscard]] std::vector<double> centres(int axis) const {
    std::vector<double> positions;
    for (int n = cells[axis].begin; n < cells[axis].end; ++n) {
      positions.push_back((faces[axis][n] + faces[axis][n + 1]) / 2);
    }
    return positions;
  }
};

}  // namespace slabflow::output
