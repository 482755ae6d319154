#include "kernels/stage/backfill.hpp"

#include "kernels/launch/launcher.hpp"

namespace slabflow {
namespace {

template <class Real>
struct BackfillKernel : SlabKernel<TracerLevel<Real>, 1>, BackfillArguments<Real> {
  [[nodiscard]] SLABFLOW_INLINE Real* output(int /*n*/, int /*part*/) const { return this->scalar; }

  /// The weighted sum of `value(centre)` over the neighbours, which must be zero beyond a wall. Two
  /// cells weigh each other alike per unit of mass, so what one takes the other loses.
  template <int Reach, class Value>
  [[nodiscard]] SLABFLOW_INLINE Real around(Centre at, const Value& value) const {
    using enum Axis;
    constexpr int far = 2 * Reach;
    const Real ring =
        this->spacing.inverse_dx * (value(shift<x, -far>(at)) + value(shift<x, far>(at))) +
        this->spacing.inverse_dy * (value(shift<y, -far>(at)) + value(shift<y, far>(at))) +
        this->per_mass[at.cell.k] * (value(shift<z, -far>(at)) + value(shift<z, far>(at)));
    if constexpr (Reach > 1) {
      return ring * (Real(1) / (Reach * Reach)) + around<Reach - 1>(at, value);
    } else {
      return ring;
    }
  }
};

template <class Real, int Reach>
struct DemandKernel : BackfillKernel<Real> {
  SLABFLOW_INLINE CellResult<Real, 1> operator()(const Cell& cell,
                                                 const TracerLevel<Real>& /*level*/, int /*part*/,
                                                 bool /*wants_rates*/) const {
    const Field<Real> q{this->scalar};
    const Real lack = larger(this->floor - q(Centre{cell}), Real(0));
    if (on_gpu && lack == 0) return {};  // a branch would keep a CPU from vectorising
    const Real offered = this->template around<Reach>(Centre{cell}, [&](auto at) SLABFLOW_INLINED {
      return larger(q(at) - this->floor, Real(0));
    });
    const Real least = Real(1e-30) + Real(1e-20) * lack;  // keeps the quotient finite
    return {{either(offered > least, lack, Real(0)) / larger(offered, least)}, {}};
  }

  [[nodiscard]] SLABFLOW_INLINE Real* output(int /*n*/, int /*part*/) const { return this->demand; }
};

template <class Real, int Reach>
struct SupplyKernel : BackfillKernel<Real> {
  SLABFLOW_INLINE CellResult<Real, 1> operator()(const Cell& cell,
                                                 const TracerLevel<Real>& /*level*/, int /*part*/,
                                                 bool /*wants_rates*/) const {
    const Field<Real> demands{this->demand};
    const Real own = this->scalar[cell.index];
    const Real asked = this->template around<Reach>(Centre{cell}, demands);
    const Real left = own - asked * larger(own - this->floor, Real(0));
    return {{either(demands(Centre{cell}) > 0, this->floor, left)}, {}};
  }
};

template <template <class, int> class Kernel, class Real>
void launch_to_halo(const BackfillArguments<Real>& arguments, const Slab<TracerLevel<Real>>& slab) {
  if (slab.layout.halo == max_halo) {
    launch_with_table(Kernel<Real, max_halo>{{{}, arguments}}, slab);
  } else {
    launch_with_table(Kernel<Real, 1>{{{}, arguments}}, slab);
  }
}

template <class Real>
struct LevyKernel : BackfillKernel<Real> {
  const Levy<Real>* levies;

  SLABFLOW_INLINE CellResult<Real, 1> operator()(const Cell& cell,
                                                 const TracerLevel<Real>& /*level*/, int /*part*/,
                                                 bool /*wants_rates*/) const {
    const Levy<Real>& levy = levies[cell.k];
    const Real own = this->scalar[cell.index];
    const Real taxed = larger(own - levy.share_taken * (own - this->floor), this->floor);
    return {{either(own > this->floor, taxed, smaller(own + levy.most_given, this->floor))}, {}};
  }
};

}  // namespace

template <class Real>
void find_demand(const BackfillArguments<Real>& arguments, const Slab<TracerLevel<Real>>& slab) {
  launch_to_halo<DemandKernel>(arguments, slab);
}

template <class Real>
void meet_demand(const BackfillArguments<Real>& arguments, const Slab<TracerLevel<Real>>& slab) {
  launch_to_halo<SupplyKernel>(arguments, slab);
}

template <class Real>
void apply_levies(const BackfillArguments<Real>& arguments, const Levy<Real>* levies,
                  const Slab<TracerLevel<Real>>& slab) {
  launch_with_table(LevyKernel<Real>{{{}, arguments}, levies}, slab);
}

template void find_demand(const BackfillArguments<float>&, const Slab<TracerLevel<float>>&);
template void find_demand(const BackfillArguments<double>&, const Slab<TracerLevel<double>>&);
template void meet_demand(const BackfillArguments<float>&, const Slab<TracerLevel<float>>&);
template void meet_demand(const BackfillArguments<double>&, const Slab<TracerLevel<double>>&);
template void apply_levies(const BackfillArguments<float>&, const Levy<float>*,
                           const Slab<TracerLevel<float>>&);
template void apply_levies(const BackfillArguments<double>&, const Levy<double>*,
                           const Slab<TracerLevel<double>>&);

}  // namespace slabflow
