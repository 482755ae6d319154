#include "solver/step/waves.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/physics/smagorinsky.hpp"

namespace slabflow {
namespace {

/// Cells along each side of a level that stand for its mean.
constexpr int lattice = 8;

template <class Real>
void sample_stratification(const Model<Real>& model, int rows, int columns, float* samples) {
  const Layout layout = model.layout;
  const Flow<Real> flow = model.flow();
  const HorizontalSpacing<Real> spacing = model.constants.spacing;
  const ViscosityLevel<Real>* levels = model.viscosity_levels.rows();
  const Flexible<feature::buoyancy | feature::moisture> features{model.features};
  for_each(
      "stratification", std::int64_t{rows} * layout.levels.count(),
      SLABFLOW_LAMBDA(std::int64_t n) {
        const int k = layout.levels.begin + static_cast<int>(n) / rows;
        const int j = static_cast<int>(n) % rows * layout.ny / rows;
        const Geometry<ViscosityLevel<Real>> grid{spacing, levels[k]};
        Real sum = 0;
        for (int column = 0; column < columns; ++column) {
          const Cell cell = layout.cell(column * layout.nx / columns, j, k);
          sum += stratification(grid, flow, features, Centre{cell});
        }
        samples[n] = static_cast<float>(sum);
      });
}

bool can_have_waves(const Case& setup) {
  return setup.thermodynamic_count() > 0 && setup.grid.cells_per_level() > 1 && setup.grid.nz > 1;
}

}  // namespace

template <class Real>
Waves<Real>::Waves(const Model<Real>& model)
    : model_(model),
      rows_(can_have_waves(model.setup) ? std::min(lattice, model.layout.ny) : 0),
      columns_(std::min(lattice, model.layout.nx)),
      samples_("stratification", static_cast<std::size_t>(rows_) * model.layout.levels.count()) {
  const Grid& grid = model.setup.grid;
  const double wavenumber_squared = 4 * (square<double>(model.constants.spacing.inverse_dx) +
                                         square<double>(model.constants.spacing.inverse_dy));
  for (int k = 0; k < levels(); ++k) {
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
void Waves<Real>::measure(const Dispatch& dispatch) const {
  if (rows_ == 0) return;
  dispatch("stratification", 0, [&] { sample_stratification(model_, rows_, columns_, samples_.data()); });
}

template <class Real>
void Waves<Real>::read(std::span<double> profile) const {
  const Levels own = model_.layout.levels;
  for (int k = own.begin; rows_ > 0 && k < own.end; ++k) {
    const float* row = samples_.data() + (k - own.begin) * rows_;
    profile[k] = larger(std::accumulate(row, row + rows_, 0.0) / (rows_ * columns_), 0.0);
  }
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
