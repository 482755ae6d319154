#pragma once

#include "kernels/launch/options.hpp"
#include "mesh/grid.hpp"

namespace slabflow {

/// Refuses impossible choices, and fills in the defaults for a stack of `levels` levels.
LaunchOptions with_defaults(LaunchOptions options, const Grid& grid, int levels);

}  // namespace slabflow
