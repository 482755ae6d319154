#include "kernels/pressure/divergence.hpp"

#include "kernels/launch/launcher.hpp"

namespace slabflow {
namespace {

template <class Real>
struct DivergenceKernel : SlabKernel<TendencyLevel<Real>, 1> {
  using Level = TendencyLevel<Real>;

  static constexpr int resident_threads = 1024;

  HorizontalSpacing<Real> spacing;
  Velocity<Real> velocity;
  Real scale;
  Real* result;

  SLABFLOW_INLINE CellResult<Real, 1> operator()(const Cell& cell, const Level& level, int /*part*/,
                                                 bool /*wants_rates*/) const {
    const Geometry<Level> grid{spacing, level};
    return {{scale * divergence(grid, MassFlux<Real>{velocity}, Centre{cell})}, {}};
  }

  [[nodiscard]] SLABFLOW_INLINE Real* output(int /*n*/, int /*part*/) const { return result; }
};

}  // namespace

template <class Real>
void compute_divergence(const HorizontalSpacing<Real>& spacing, const Velocity<Real>& velocity,
                        Real scale, Real* result, const Slab<TendencyLevel<Real>>& slab) {
  launch_with_table(DivergenceKernel<Real>{{}, spacing, velocity, scale, result}, slab);
}

template void compute_divergence(const HorizontalSpacing<float>&, const Velocity<float>&, float,
                                 float*, const Slab<TendencyLevel<float>>&);
template void compute_divergence(const HorizontalSpacing<double>&, const Velocity<double>&, double,
                                 double*, const Slab<TendencyLevel<double>>&);

}  // namespace slabflow
