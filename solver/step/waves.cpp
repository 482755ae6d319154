#include "solver/step/waves.hpp"

#include <algorithm>

#include "kernels/physics/smagorinsky.hpp"

namespace slabflow {
namespace {

Layout lattice_of(Layout layout) {
  constexpr int side = 8;
  layout.nx = std::min(layout.nx, side);
  layout.ny = std::min(layout.ny, side);
  return layout;
}

template <class Real>
struct StratificationSampler {
  Layout layout;
  Layout lattice;
  Flow<Real> flow;
  HorizontalSpacing<Real> spacing;
  const ViscosityLevel<Real>* levels;
  Flexible<feature::buoyancy | feature::moisture> features;

  SLABFLOW_INLINE Samples<1> operator()(const Cell& point, int /*part*/) const {
    const Cell cell =
        layout.cell(point.i * layout.nx / lattice.nx, point.j * layout.ny / lattice.ny, point.k);
    const Geometry<ViscosityLevel<Real>> grid{spacing, levels[cell.k]};
    return {stratification(grid, flow, features, Centre{cell})};
  }
};

bool can_have_waves(const Case& setup) {
  return setup.thermodynamic_count() > 0 && setup.grid.cells_per_level() > 1 && setup.grid.nz > 1;
}

}  // namespace

template <class Real>
Waves<Real>::Waves(const Model<Real>& model)
    : model_(model),
      lattice_(lattice_of(model.layout)),
      reduction_(lattice_),
      means_("stratification", model.layout.nz) {
  if (!can_have_waves(model.setup)) return;
  const Grid& grid = model.setup.grid;
  const double wavenumber_squared = 4 * (square<double>(model.constants.spacing.inverse_dx) +
                                         square<double>(model.constants.spacing.inverse_dy));
  for (int k = 0; k < grid.nz; ++k) {
    const auto coupling = [&](int other) {
      if (other < 0 || other == grid.nz) return 0.0;
      return 2 / (wavenumber_squared * grid.dz(k) * (grid.dz(k) + grid.dz(other)));
    };
    const double below = coupling(k - 1);
    const double above = coupling(k + 1);
    const double eliminated = k > 0 ? below * smoothing_.back().above : 0;
    const double per_pivot = 1 / (1 + below + above - eliminated);
    smoothing_.push_back({below, per_pivot, above * per_pivot});
  }
}

template <class Real>
void Waves<Real>::measure(const Dispatch& dispatch) {
  if (levels() == 0) return;
  const StratificationSampler<Real> sampler{model_.layout,
                                            lattice_,
                                            model_.flow(),
                                            model_.constants.spacing,
                                            model_.viscosity_levels.rows(),
                                            {model_.features}};
  dispatch("stratification", 0,
           [&] { reduction_.into<Mean, 1>(means_.data(), sampler, lattice_.levels); });
}

/// A wave obeys omega^2 (k^2 - (d / dz)^2) w = k^2 N^2 w. So omega^2 is at most the peak of N^2
/// smoothed by that operator, at the largest k of the grid.
template <class Real>
double Waves<Real>::frequency(std::span<double> profile) const {
  double last = 0;
  for (int k = 0; k < levels(); ++k) {
    last = profile[k] = (profile[k] + smoothing_[k].below * last) * smoothing_[k].per_pivot;
  }
  double peak = 0;
  for (int k = levels() - 1; k >= 0; --k) {
    last = profile[k] + smoothing_[k].above * last;
    peak = std::max(peak, last);
  }
  // Rounded like the other rates, so that every back end takes the same step.
  return std::sqrt(static_cast<double>(static_cast<float>(peak)));
}

template class Waves<float>;
template class Waves<double>;

}  // namespace slabflow
