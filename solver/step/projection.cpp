#include "solver/step/projection.hpp"

#include <numeric>

namespace slabflow {
namespace {

/// From the very terms that the divergence and the gradient use, so the projection is exact.
template <class Real>
std::vector<BelowAbove<Real>> vertical_coupling(const Model<Real>& model) {
  std::vector<BelowAbove<Real>> coupling;
  for (const auto& level : download(model.tendency_levels.rows(), model.layout.nz)) {
    coupling.push_back({level.flux_weight[1].below * level.inverse_dz[1],
                        level.flux_weight[1].above * level.inverse_dz[3]});
  }
  return coupling;
}

template <class Real>
std::vector<double> mass_shares(const Model<Real>& model) {
  std::vector<double> mass(model.layout.nz);
  for (int k = 0; k < model.layout.nz; ++k) mass[k] = model.density(k) * model.setup.grid.dz(k);
  const double total = std::accumulate(mass.begin(), mass.end(), 0.0);
  for (double& share : mass) share /= total;
  return mass;
}

template <class Real>
void weigh_shortfall(double target, Levels levels, const double* shares, const double* means,
                     Real* shift) {
  for_each(
      "bulk_shift", 1, SLABFLOW_LAMBDA(std::int64_t) {
        double shortfall = 0;
        for (int k = levels.begin; k < levels.end; ++k)
          shortfall += shares[k] * (target - means[k]);
        *shift = static_cast<Real>(shortfall);
      });
}

}  // namespace

template <class Real>
Projection<Real>::Projection(const Model<Real>& model)
    : model_(model),
      tridiagonal_(model.layout, model.constants.spacing.inverse_dx,
                   model.constants.spacing.inverse_dy, vertical_coupling(model)),
      reduction_(model.layout),
      mass_shares_(to_device("mass shares", mass_shares(model))),
      mean_wind_("mean wind", model.layout.nz),
      bulk_shift_("bulk shift", 1) {}

template <class Real>
Real Projection<Real>::source_scale() const {
  // The transforms there and back multiply by the cells in a level.
  return static_cast<Real>(1 / static_cast<double>(model_.setup.grid.cells_per_level()));
}

template <class Real>
void Projection<Real>::solve(const Dispatch& dispatch) {
  const auto words = [&](double n) {
    return bytes_of<Real>(n, model_.layout, model_.layout.levels);
  };
  const double transform = words(model_.layout.ny > 1 ? 4 : 2);  // one pass for each direction
  Real* spectrum = model_.spectrum.data();
  dispatch("fft_forward", transform, [&] { model_.fourier.forward(model_.potential(), spectrum); });
  if (ranks::count() > 1) {
    dispatch("tridiagonal", words(1.5), [&] { tridiagonal_.find_ends(spectrum); });
    tridiagonal_.join_ends();
  }
  dispatch("tridiagonal", words(2.5), [&] { tridiagonal_.solve(spectrum); });
  dispatch("fft_inverse", transform, [&] { model_.fourier.inverse(spectrum, model_.potential()); });
}

template <class Real>
void Projection<Real>::find_bulk_shift(Real* u, const Dispatch& dispatch) {
  const std::optional<double>& bulk = model_.setup.forcing.bulk_velocity;
  if (!bulk) return;
  const double target = *bulk - model_.offsets[field_number::u];
  const Levels levels = model_.layout.levels;
  dispatch("bulk_velocity", bytes_of<Real>(1, model_.layout, levels), [&] {
    reduction_.into<Mean, 1>(mean_wind_.data(), StoredValue<Real>{{u}}, levels);
    weigh_shortfall(target, levels, mass_shares_.data(), mean_wind_.data(), bulk_shift_.data());
  });
  if (ranks::count() == 1) return;
  std::array<double, 1> shift{download(bulk_shift_.data(), 1)[0]};
  ranks::sum(shift);
  upload(bulk_shift_.data(), std::vector{static_cast<Real>(shift[0])});
}

template class Projection<float>;
template class Projection<double>;

}  // namespace slabflow
