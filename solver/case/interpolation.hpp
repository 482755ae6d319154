#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

namespace slabflow {

/// Linear between the rising `nodes`, where `value(n)` belongs to node n. Beyond the ends the end
/// values hold; without nodes, `value(0)` does.
template <class Value>
double interpolate(std::span<const double> nodes, double position, const Value& value) {
  const auto above =
      static_cast<std::size_t>(std::ranges::upper_bound(nodes, position) - nodes.begin());
  if (above == 0) return value(0);
  const std::size_t below = above - 1;
  if (above == nodes.size() || position == nodes[below]) return value(below);
  return std::lerp(value(below), value(above),
                   (position - nodes[below]) / (nodes[above] - nodes[below]));
}

}  // namespace slabflow
