#pragma once

#include <stdexcept>

#include "kernels/launch/launcher.hpp"
#include "kernels/physics/terms.hpp"
#include "kernels/stage/tendency.hpp"

namespace slabflow {

template <class Real, class Features>
struct TendencyKernel : SlabKernel<TendencyLevel<Real>, 5>, TendencyArguments<Real> {
  using Level = TendencyLevel<Real>;

  static constexpr int resident_threads =
      sizeof(Real) == 8 && Features::may_have(feature::closure) ? max_block_threads : 768;

  Features features;

  SLABFLOW_INLINE CellResult<Real, 5> operator()(const Cell& cell, const Level& level, int /*part*/,
                                                 bool /*wants_rates*/) const {
    const Flow<Real>& flow = this->now;
    const Flow<Real>& first = this->start;
    const auto& [u, v, w] = flow.velocity;
    const Terms<Level, Features> terms{this->constants, flow, features, level, cell};

    // clang-format off
    const Real du = terms.advection(u)
                  + terms.diffusion(u)
                  + terms.coriolis_on_u()
                  + terms.forcing(u, level.u_forcing);
    const Real dv = terms.advection(v)
                  + terms.diffusion(v)
                  + terms.coriolis_on_v()
                  + terms.forcing(v, level.v_forcing);
    const Real dw = terms.advection(w)
                  + terms.diffusion(w)
                  + terms.buoyancy()
                  + terms.sponge_on_w();
    // clang-format on

    CellResult<Real, 5> result;
    result.values[field_number::u] = this->stage(cell, first.velocity.u, u, du);
    result.values[field_number::v] = this->stage(cell, first.velocity.v, v, dv);
    result.values[field_number::w] = this->stage(cell, first.velocity.w, w, level.w_is_free * dw);
    if (writes(field_number::heat)) {
      result.values[field_number::heat] =
          this->stage(cell, first.heat, flow.heat, terms.scalar(flow.heat, level.heat_forcing));
    }
    if (writes(field_number::water)) {
      result.values[field_number::water] =
          this->stage(cell, first.water, flow.water, terms.scalar(flow.water, level.water_forcing));
    }
    return result;
  }

  [[nodiscard]] SLABFLOW_INLINE bool writes(int n) const {
    if (n == field_number::water) return features.has(feature::fused_scalars | feature::moisture);
    return n != field_number::heat || features.has(feature::fused_scalars);
  }

  [[nodiscard]] SLABFLOW_INLINE Real* output(int n, int /*part*/) const { return this->next[n]; }

  static constexpr int point_inputs =
      3 + Features::may_have(feature::fused_scalars) +
      Features::may_have(feature::fused_scalars | feature::moisture);
  static constexpr int stencil_inputs =
      Features::may_have(feature::upwind) ? 0 : point_inputs + Features::may_have(feature::closure);

  template <class Self, class Visit>
  SLABFLOW_INLINE static void inputs(Self& kernel, const Visit& visit) {
    const auto visit_flow = [&](auto& flow, int reach) {
      visit(flow.velocity.u.values, reach);
      visit(flow.velocity.v.values, reach);
      visit(flow.velocity.w.values, reach);
      if (kernel.writes(field_number::heat)) visit(flow.heat.values, reach);
      if (kernel.writes(field_number::water)) visit(flow.water.values, reach);
    };
    visit_flow(kernel.start, 0);
    visit_flow(kernel.now, kernel.features.has(feature::upwind) ? max_halo : 1);
    if (kernel.features.has(feature::closure)) visit(kernel.now.eddy_viscosity.values, 1);
  }
};

template <class Real>
void advance_flow(unsigned features, const TendencyArguments<Real>& arguments,
                  const Slab<TendencyLevel<Real>>& slab) {
  using namespace feature;
  constexpr unsigned dry = buoyancy | fused_scalars;
  constexpr unsigned moist = dry | moisture;
  const auto run = [&](auto set) {
    launch(TendencyKernel<Real, decltype(set)>{{}, arguments, set}, slab);
  };
  if (with_fixed < 0U, closure | dry, closure | moist | upwind > (features, run)) return;
  if constexpr (on_gpu) {
    // Each set costs a kernel for every strategy and coarsening, so rarer ones share one.
    run(Flexible < closure | moist | upwind > {features});
  } else {
    // Without a closure the eddy viscosity is zero, so the sets that read it serve there too.
    constexpr unsigned up = closure | upwind;
    if (with_fixed<dry>(features, run)) return;
    if (with_fixed < closure, closure | buoyancy, closure | buoyancy | moisture, closure | moist,
        up, up | buoyancy, up | buoyancy | moisture, up | dry,
        up | moist > (features | closure, run)) {
      return;
    }
    throw std::logic_error("no tendency kernel has these features");
  }
}

}  // namespace slabflow
