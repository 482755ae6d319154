#include "kernels/launch/launcher.hpp"
#include "kernels/stage/tracer_kernel.hpp"

namespace slabflow {

template <class Real>
void advance_tracers(const TracerArguments<Real>& arguments, Slab<TracerLevel<Real>> slab) {
  using namespace feature;
  // GPU blocks that climb far with many fields drift apart, and lose each other's rims.
  constexpr int highest_gpu_climb = 4;
  if (on_gpu) slab.options.climb = smaller(slab.options.climb, highest_gpu_climb);
  // Without a closure the eddy viscosity is zero, so the same kernels serve.
  using Schemes =
      Compiled<closure | feature::floor, closure | feature::floor | upwind, closure | limiter>;
  Schemes::pick(arguments.group.features | closure,
                [&](auto set) { launch(TracerKernel<Real, decltype(set)>{{}, arguments}, slab); });
}

template void advance_tracers(const TracerArguments<float>&, Slab<TracerLevel<float>>);
template void advance_tracers(const TracerArguments<double>&, Slab<TracerLevel<double>>);

}  // namespace slabflow
