#pragma once

/// `launch(kernel, slab)` runs a slab kernel on every cell of `slab.levels`;
/// `launch_with_table` does so for kernels that take no part in the choice of strategy.
#ifdef SLABFLOW_CUDA
#include "kernels/launch/launcher_cuda.hpp"  // IWYU pragma: export
#else
#include "kernels/launch/launcher_cpu.hpp"  // IWYU pragma: export
#endif
