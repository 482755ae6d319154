#pragma once

#include <stdexcept>

#include "kernels/launch/launcher.hpp"
#include "kernels/physics/terms.hpp"
#include "kernels/stage/tendency.hpp"

namespace slabflow {

template <class Real, class Features>
struct TendencyKernel : SlabKernel<TendencyLevel<Real>, 5>, TendencyArguments<Real> {
  using Level = TendencyLevel<Real>;

  static constexpr bool needs_all_registers =
      Features::may_have(feature::upwind) ||
      (sizeof(Real) == 8 && Features::may_have(feature::closure));
  static constexpr int resident_threads = needs_all_registers ? max_block_threads : 768;

  Features features;

  template <class Sides = RecomputedSides<Real>>
  SLABFLOW_INLINE auto operator()(const Cell& cell, const Level& level, int /*part*/,
                                  bool /*wants_rates*/, const Sides& sides = {}) const {
    using Wide = typename Sides::Real;
    Flow<Wide> flow = this->now.template as<Wide>();
    Flow<Wide> first = this->start.template as<Wide>();
    const auto& [u, v, w] = flow.velocity;
    const Terms<Level, Features, Wide> terms{this->constants, flow, features, level, cell};
    CellResult<Wide, 5> result;

    // clang-format off
    if (Sides::makes(field_number::u)) {
      const Wide du = terms.transport(u, sides)
                    + terms.coriolis_on_u()
                    + terms.forcing(u, level.u_forcing);
      result.values[field_number::u] = this->stage(cell, first.velocity.u, u, du);
    }
    if (Sides::makes(field_number::v)) {
      const Wide dv = terms.transport(v, sides)
                    + terms.coriolis_on_v()
                    + terms.forcing(v, level.v_forcing);
      result.values[field_number::v] = this->stage(cell, first.velocity.v, v, dv);
    }
    if (Sides::makes(field_number::w)) {
      const Wide dw = terms.transport(w, sides)
                    + terms.buoyancy()
                    + terms.sponge_on_w();
      result.values[field_number::w] = this->stage(cell, first.velocity.w, w, level.w_is_free * dw);
    }
    if (Sides::makes(field_number::heat) && writes(field_number::heat)) {
      const Wide dheat = terms.transport(flow.heat, sides)
                       + terms.forcing(flow.heat, level.heat_forcing);
      result.values[field_number::heat] = this->stage(cell, first.heat, flow.heat, dheat);
    }
    if (Sides::makes(field_number::water) && writes(field_number::water)) {
      const Wide dwater = terms.transport(flow.water, sides)
                        + terms.forcing(flow.water, level.water_forcing);
      result.values[field_number::water] = this->stage(cell, first.water, flow.water, dwater);
    }
    // clang-format on
    return result;
  }

  [[nodiscard]] SLABFLOW_INLINE bool writes(int n) const {
    if (n == field_number::water) return features.has(feature::fused_scalars | feature::moisture);
    return n != field_number::heat || features.has(feature::fused_scalars);
  }

  [[nodiscard]] SLABFLOW_INLINE Real* output(int n, int /*part*/) const { return this->next[n]; }

  static constexpr int passes = 3 + Features::may_have(feature::fused_scalars) +
                                Features::may_have(feature::fused_scalars | feature::moisture);

  template <class Visit>
  void streams(int pass, int /*part*/, const Visit& visit) const {
    visit(this->now.prognostic()[pass], reach_of(features));
    visit(this->start.prognostic()[pass], 0);
    visit(this->next[pass], 0);
    if (pass == 0 && features.has(feature::closure)) visit(this->now.eddy_viscosity.values, 1);
  }

  static constexpr int point_inputs = passes;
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
    visit_flow(kernel.now, reach_of(kernel.features));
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
  // Subsidence would cost these a hundredth of their step, and a branch round it no less.
  if (Compiled<no_subsidence, closure | dry | no_subsidence>::pick(features, run)) return;
  features &= ~no_subsidence;
  using Common = Compiled<closure | dry, closure | moist | upwind>;
  if (Common::pick(features, run)) return;
  if constexpr (on_gpu) {
    // Each set costs a kernel for every strategy and coarsening, so rarer ones share one.
    using Rare = Flexible<closure | moist | upwind>;
    run(Rare{features});
  } else {
    // Without a closure the eddy viscosity is zero, so the sets that read it serve there too.
    constexpr unsigned up = closure | upwind;
    using Rare =
        Compiled<closure, closure | buoyancy, closure | buoyancy | moisture, closure | moist, up,
                 up | buoyancy, up | buoyancy | moisture, up | dry, up | moist>;
    if (Compiled<dry>::pick(features, run) || Rare::pick(features | closure, run)) return;
    throw std::logic_error("no tendency kernel has these features");
  }
}

}  // namespace slabflow
