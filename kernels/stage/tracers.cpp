#include "kernels/launch/launcher.hpp"
#include "kernels/stage/tracer_kernel.hpp"

namespace slabflow {

template <class Real>
void advance_tracers(const TracerArguments<Real>& arguments, const Slab<TracerLevel<Real>>& slab) {
  using namespace feature;
  // Without a closure the eddy viscosity is zero, so the same kernels serve.
  using Schemes = Compiled<closure, closure | upwind, closure | limiter>;
  Schemes::pick(arguments.group.features | closure,
                [&](auto set) { launch(TracerKernel<Real, decltype(set)>{{}, arguments}, slab); });
}

template void advance_tracers(const TracerArguments<float>&, const Slab<TracerLevel<float>>&);
template void advance_tracers(const TracerArguments<double>&, const Slab<TracerLevel<double>>&);

}  // namespace slabflow
