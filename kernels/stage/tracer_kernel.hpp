#pragma once

#include "kernels/physics/terms.hpp"
#include "kernels/stage/tracers.hpp"

namespace slabflow {

template <class Real, class Features>
struct TracerKernel : SlabKernel<TracerLevel<Real>, 1>, TracerArguments<Real> {
  using Level = TracerLevel<Real>;

  static constexpr bool has_rates = true;

  SLABFLOW_INLINE CellResult<Real, 1> operator()(const Cell& cell, const Level& level, int part,
                                                 bool wants_rates) const {
    const int field = this->group.first + part;
    const Field<Real> tracer{this->now[field]};
    const Features features;
    const Terms<Level, Features> terms{this->constants, this->flow, features, level, cell};
    const Real tendency = terms.scalar(tracer, this->forcing[field * this->nz + cell.k]);

    CellResult<Real, 1> result;
    result.values[0] = this->stage(cell, Field<Real>{this->start[field]}, tracer, tendency);
    // A tracer sets no step, but one that is not finite must stop the run.
    if (wants_rates) result.rates.advection = magnitude(result.values[0] * 0);
    return result;
  }

  [[nodiscard]] SLABFLOW_INLINE int parts() const { return this->group.count; }

  [[nodiscard]] SLABFLOW_INLINE Real* output(int /*n*/, int part) const {
    return this->next[this->group.first + part];
  }
};

}  // namespace slabflow
