#include "mesh/layout.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace slabflow {
namespace {

/// Every way that a row can be padded, and rows shorter than the halo.
std::vector<Layout> layouts() {
  std::vector<Layout> all;
  for (int nx = 1; nx < 600; nx += nx < 40 ? 1 : 37) {
    for (const int halo : {1, max_halo}) {
      for (const int word_bytes : {4, 8}) {
        all.emplace_back(Grid{nx, 1 + nx % 5, 9}, Levels{4, 7}, halo, word_bytes);
      }
    }
  }
  return all;
}

int wrapped(int index, int count) {
  return (index % count + count) % count;
}

TEST(Layout, StoresEveryPeriodicImageAndNothingElse) {
  for (const Layout& layout : layouts()) {
    std::vector<int> memory(layout.words());
    int* field = memory.data() + layout.plane;
    ASSERT_GE(layout.images, layout.halo);
    ASSERT_GE(layout.pitch, layout.nx + 2 * layout.images);
    for (int n = 0; n < layout.cells_in(layout.levels); ++n) {
      const Cell cell = layout.nth_cell(n, layout.levels.begin);
      layout.store(field, cell, n + 1);
      bool has_images = false;
      layout.for_images(cell.i, [&](int /*shift*/) { has_images = true; });
      ASSERT_EQ(layout.has_images(cell.i), has_images);
    }
    for (int row = 0; row < layout.ny * layout.levels.count(); ++row) {
      for (int i = -layout.images; i < layout.nx + layout.images; ++i) {
        int& value = field[row / layout.ny * layout.plane + row % layout.ny * layout.pitch + i];
        ASSERT_EQ(value, row * layout.nx + wrapped(i, layout.nx) + 1) << "nx " << layout.nx;
        value = 0;
      }
    }
    ASSERT_EQ(memory, std::vector<int>(layout.words()));
  }
}

TEST(Layout, WrapsARowAsStoringDoes) {
  for (const Layout& layout : layouts()) {
    std::vector<int> memory(layout.pitch);
    int* row = memory.data() + layout.images;
    for (int i = 0; i < layout.nx; ++i) row[i] = i;
    layout.wrap_row(row);
    for (int i = -layout.images; i < layout.nx + layout.images; ++i) {
      ASSERT_EQ(row[i], wrapped(i, layout.nx)) << "nx " << layout.nx;
    }
  }
}

TEST(Layout, FindsTheRowsAroundACellAcrossThePeriodicEdge) {
  for (const Layout& layout : layouts()) {
    for (int j = 0; j < layout.ny; ++j) {
      const Cell cell = layout.cell(0, j, 5);
      for (int away = -max_halo; away <= max_halo; ++away) {
        ASSERT_EQ(cell.index + cell.rows[away + max_halo],
                  layout.cell(0, wrapped(j + away, layout.ny), 5).index);
      }
    }
  }
}

}  // namespace
}  // namespace slabflow
