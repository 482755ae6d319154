#include "kernels/stage/correction.hpp"

#include "kernels/launch/launcher.hpp"
#include "kernels/physics/smagorinsky.hpp"

namespace slabflow {

/// The projected velocity, worked out wherever it is read: cheaper than another pass over memory.
template <class Real>
struct ProjectedVelocity {
  const Geometry<ViscosityLevel<Scalar<Real>>>& grid;
  const Velocity<Real>& raw;
  const Field<Real>& potential;

  template <class At>
  SLABFLOW_INLINE Real operator()(At face) const {
    return raw(face) - derivative<face_of<At>>(grid, potential, face);
  }
};

template <class Real, class Features>
struct CorrectionKernel : SlabKernel<ViscosityLevel<Real>, 4>, CorrectionArguments<Real> {
  using Level = ViscosityLevel<Real>;

  static constexpr bool has_rates = true;
  static constexpr int resident_threads =
      sizeof(Real) == 8 && Features::may_have(feature::moisture) ? max_block_threads : 768;
  static constexpr int eddy_output = 3;

  Features features;

  static constexpr int passes = 1;

  template <class Sides = RecomputedSides<Real>>
  SLABFLOW_INLINE auto operator()(const Cell& cell, const Level& level, int /*part*/,
                                  bool wants_rates, const Sides& sides = {}) const {
    using Wide = typename Sides::Real;
    using enum Axis;
    const Centre centre{cell};
    const Geometry<Level> grid{this->constants.spacing, level};
    Flow<Wide> flow = this->raw.template as<Wide>();
    const Field<Wide> pressure{this->potential.values};
    const ProjectedVelocity<Wide> wind{grid, flow.velocity, pressure};
    const Real shift = *this->bulk_shift;  // uniform, so it strains nothing
    const bool closure = features.has(feature::closure);

    CellResult<Wide, 4> result;
    const Wide buoyant = closure || wants_rates ? stratification(grid, flow, features, centre) : 0;
    const Wide eddy = closure ? smagorinsky(level.mixing_length_squared,
                                            strain_squared(grid, wind, centre, sides), buoyant,
                                            this->constants.inverse_prandtl)
                              : 0;
    result.values = {wind(behind<x>(centre)) + shift, wind(behind<y>(centre)),
                     wind(behind<z>(centre)), eddy};
    if (wants_rates) {
      const Wide crossing = crossing_rate<x>(grid, wind, centre, shift) +
                            crossing_rate<y>(grid, wind, centre, 0) +
                            crossing_rate<z>(grid, wind, centre, 0);
      result.rates = {magnitude(crossing),
                      magnitude(this->constants.fastest_diffusivity(eddy) * level.diffusion_rate),
                      magnitude(fabs(buoyant) + baroclinicity(grid, flow.heat, centre))};
    }
    return result;
  }

  template <Axis A, class Wide>
  SLABFLOW_INLINE static Wide crossing_rate(const Geometry<Level>& grid,
                                            const ProjectedVelocity<Wide>& wind, Centre centre,
                                            Real shift) {
    return (fabs(wind(behind<A>(centre)) + shift) + fabs(wind(ahead<A>(centre)) + shift)) *
           (inverse_spacing<A, Centre>(grid) / 2);
  }

  /// Buoyancy that varies sideways sets fluid at rest moving, however neutral its columns are.
  template <class Wide>
  [[nodiscard]] SLABFLOW_INLINE Wide baroclinicity(const Geometry<Level>& grid,
                                                   const Field<Wide>& heat, Centre centre) const {
    using enum Axis;
    if (!features.has(feature::buoyancy)) return 0;
    return grid.level.centre_air.buoyancy_per_unit *
           (fabs(derivative<x>(grid, heat, behind<x>(centre))) +
            fabs(derivative<y>(grid, heat, behind<y>(centre))));
  }

  [[nodiscard]] SLABFLOW_INLINE bool writes(int n) const {
    return n != eddy_output || features.has(feature::closure);
  }

  [[nodiscard]] SLABFLOW_INLINE Real* output(int n, int /*part*/) const { return this->next[n]; }

  static constexpr int stencil_inputs =
      4 + Features::may_have(feature::buoyancy) + Features::may_have(feature::moisture);

  template <class Self, class Visit>
  SLABFLOW_INLINE static void inputs(Self& kernel, const Visit& visit) {
    if (!kernel.features.has(feature::closure)) return;
    visit(kernel.raw.velocity.u.values, 1);
    visit(kernel.raw.velocity.v.values, 1);
    visit(kernel.raw.velocity.w.values, 1);
    visit(kernel.potential.values, 1);
    if (kernel.features.has(feature::buoyancy)) visit(kernel.raw.heat.values, 1);
    if (kernel.features.has(feature::moisture)) visit(kernel.raw.water.values, 1);
  }
};

template <class Real>
void correct_flow(unsigned features, const CorrectionArguments<Real>& arguments,
                  const Slab<ViscosityLevel<Real>>& slab) {
  using namespace feature;
  constexpr unsigned everything = closure | buoyancy | moisture;
  const unsigned wanted = features & everything;
  const auto kernel = [&](auto set) {
    return CorrectionKernel<Real, decltype(set)>{{}, arguments, set};
  };
  // Without a closure this is only the projection, which always reads tables.
  using Plain = Compiled<0, buoyancy, buoyancy | moisture>;
  using WithClosure = Compiled<closure, closure | buoyancy, everything>;
  if (Plain::pick(wanted, [&](auto set) { launch_with_table(kernel(set), slab); })) return;
  WithClosure::pick(wanted, [&](auto set) { launch(kernel(set), slab); });
}

template void correct_flow(unsigned, const CorrectionArguments<float>&,
                           const Slab<ViscosityLevel<float>>&);
template void correct_flow(unsigned, const CorrectionArguments<double>&,
                           const Slab<ViscosityLevel<double>>&);

}  // namespace slabflow
