// A sound kernel, which test_mistakes.py compiles again with one mistake at a time.

#include "kernels/launch/launcher.hpp"
#include "kernels/physics/terms.hpp"
#include "kernels/stage/tracers.hpp"

namespace slabflow {

template <class Real>
struct Lapse {
  static constexpr bool varies = true;

#ifdef VARYING_HYDROSTATICS
  void compute(const Column<Real>& column, int k, const Hydrostatics<Real>& faces);
#else
  void compute(const Column<Real>& column, int k);
#endif
};

static_assert(LevelTerms<double, Subsidence, Lapse>::varies_beyond<Subsidence<double>>);
static_assert(!LevelTerms<double, Subsidence, Sponge>::varies_beyond<Subsidence<double>>);

struct MixingKernel : SlabKernel<TracerLevel<double>, 1> {
  static constexpr int passes = 1;

  Coefficients<double> constants;
  Carrier<double> carrier;
  const double* now = nullptr;
  double* rate = nullptr;

  template <class Sides = RecomputedSides<double>>
  SLABFLOW_INLINE auto operator()(const Cell& cell, const Level& level, int /*part*/,
                                  bool /*wants_rates*/, const Sides& sides = {}) const {
    using Wide = typename Sides::Real;
    using Features = Fixed<feature::closure>;
    const Field<Wide> q{now};
    const Features features;
    const Carrier<Wide> wind = carrier.as<Wide>();
    const Terms<Level, Features, Wide, Carrier<Wide>> terms{constants, wind, features, level, cell};
    Wide change = terms.transport(q, sides);
#ifdef TWO_DIVERGENCES
    change = change + divergence(terms.grid(), terms.stress(q), Centre{cell}, sides);
#endif
#ifdef HEAT_OF_A_CARRIER
    change = change + terms.flow.heat(Centre{cell});
#endif
#ifdef WIND_AT_A_CENTRE
    change = change + wind.velocity.u(Centre{cell});
#endif
    return CellResult<Wide, 1>{{change}, {}};
  }

  [[nodiscard]] SLABFLOW_INLINE double* output(int /*n*/, int /*part*/) const { return rate; }
};

void mix(const MixingKernel& kernel, const Slab<TracerLevel<double>>& slab) {
  launch(kernel, slab);
}

}  // namespace slabflow
