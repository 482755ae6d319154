#pragma once

#include <functional>

#include "kernels/launch/queue.hpp"
#include "mesh/layout.hpp"

namespace slabflow {

/// Every kernel of a step passes through one of these with its name and the least bytes that it
/// must move. Normally it just runs the kernel; a profile times or skips it.
using Dispatch = std::function<void(const char* name, double bytes, const Work& kernel)>;

inline void run_kernel(const char* /*name*/, double /*bytes*/, const Work& kernel) {
  kernel();
}

/// The bytes in `words` values for each cell of some levels.
template <class Real>
double bytes_of(double words, const Layout& layout, Levels levels) {
  return words * sizeof(Real) * static_cast<double>(layout.cells_in(levels));
}

}  // namespace slabflow
