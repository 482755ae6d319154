#pragma once

#include "kernels/physics/terms.hpp"
#include "kernels/stage/tracers.hpp"

namespace slabflow {

template <class Real, class Features>
struct TracerKernel : SlabKernel<TracerLevel<Real>, 1>, TracerArguments<Real> {
  using Level = TracerLevel<Real>;

  static constexpr bool has_rates = true;
  static constexpr int resident_threads = 1024;
  static constexpr int passes = 1;

  template <class Sides = RecomputedSides<Real>>
  SLABFLOW_INLINE auto operator()(const Cell& cell, const Level& level, int part, bool wants_rates,
                                  const Sides& sides = {}) const {
    using Wide = typename Sides::Real;
    const int field = this->group.first + part;
    const Field<Wide> tracer{this->now[field]};
    const Features features;
    Carrier<Wide> wind = this->carrier.template as<Wide>();
    const Terms<Level, Features, Wide, Carrier<Wide>> terms{
        this->constants, wind, features, level, cell, this->floors[field]};
    const Wide tendency = terms.transport(tracer, sides) +
                          terms.forcing(tracer, this->forcing[field * this->nz + cell.k]);

    CellResult<Wide, 1> result;
    result.values[0] = this->stage(cell, Field<Wide>{this->start[field]}, tracer, tendency);
    // A tracer sets no step, but one that is not finite must stop the run.
    if (wants_rates) result.rates.advection = magnitude(result.values[0] * 0);
    return result;
  }

  template <class Visit>
  void streams(int /*pass*/, int part, const Visit& visit) const {
    const int field = this->group.first + part;
    visit(this->now[field], reach_of(Features{}));
    visit(this->start[field], 0);
    visit(this->next[field], 0);
  }

  [[nodiscard]] SLABFLOW_INLINE int parts() const { return this->group.count; }

  [[nodiscard]] SLABFLOW_INLINE Real* output(int /*n*/, int part) const {
    return this->next[this->group.first + part];
  }
};

}  // namespace slabflow
