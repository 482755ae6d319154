// The slowest kernels to compile, so each precision has a file of its own.
#include "kernels/stage/tendency_kernel.hpp"

namespace slabflow {

template void advance_flow(unsigned, const TendencyArguments<double>&,
                           const Slab<TendencyLevel<double>>&);

}  // namespace slabflow
