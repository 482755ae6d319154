#pragma once

#include "kernels/launch/options.hpp"
#include "mesh/layout.hpp"

namespace slabflow {

/// Refuses impossible choices, and fills in the defaults.
LaunchOptions with_defaults(LaunchOptions options, const Layout& layout, std::size_t word_bytes,
                            unsigned features);

}  // namespace slabflow
