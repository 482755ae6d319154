#include "solver/step/projection.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/machine.hpp"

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
Real* Projection<Real>::spectrum_of(int k) const {
  const Layout& layout = model_.layout;
  return model_.spectrum() +
         std::size_t{2} * Modes(layout.nx, layout.ny).padded * (k - layout.levels.begin);
}

template <class Real>
double Projection<Real>::transform_bytes(Levels levels) const {
  // One pass for each direction.
  return bytes_of<Real>(model_.layout.ny > 1 ? 4 : 2, model_.layout, levels);
}

template <class Real>
void Projection<Real>::transform(const Real* field, Levels levels, const Dispatch& dispatch) {
  dispatch("fft_forward", transform_bytes(levels),
           [&] { model_.fourier.forward(field, spectrum_of(levels.begin), levels.count()); });
}

template <class Real>
void Projection<Real>::transform_back(Levels levels, const Dispatch& dispatch) {
  Real* field = model_.potential() + model_.layout.start_of(levels.begin);
  dispatch("fft_inverse", transform_bytes(levels),
           [&] { model_.fourier.inverse(spectrum_of(levels.begin), field, levels.count()); });
}

template <class Real>
void Projection<Real>::solve(const Source& source, Exchange& exchange, const Dispatch& dispatch) {
  if (!on_gpu && ranks::count() == 1) {
    solve_in_groups(source, dispatch);
    return;
  }
  const Layout& layout = model_.layout;
  const auto words = [&](double n) { return bytes_of<Real>(n, layout, layout.levels); };
  Real* spectrum = model_.spectrum();
  exchange.overlap(layout, 1, [&](Levels levels) { source(levels, model_.potential()); });
  transform(model_.potential(), layout.levels, dispatch);
  if (ranks::count() > 1) {
    dispatch("tridiagonal", words(1.5), [&] { tridiagonal_.find_ends(spectrum); });
    tridiagonal_.join_ends();
  }
  dispatch("tridiagonal", words(2.5), [&] { tridiagonal_.solve(spectrum); });
  transform_back(layout.levels, dispatch);
}

/// A few levels at a time, which stay in a CPU's cache from one kernel to the next.
template <class Real>
void Projection<Real>::solve_in_groups(const Source& source, const Dispatch& dispatch) {
  const Layout& layout = model_.layout;
  constexpr int cells_per_thread = 1 << 16;
  const int height = machine::processors() * pieces(cells_per_thread, layout.nx * layout.ny);
  const int groups = pieces(layout.nz, height);
  const auto group = [&](int n) {
    return Levels{n * height, std::min((n + 1) * height, layout.nz)};
  };
  const auto sweep_bytes = [&](Levels levels) { return bytes_of<Real>(1.25, layout, levels); };
  Real* spectrum = model_.spectrum();
  for (int n = 0; n < groups; ++n) {
    const Levels levels = group(n);
    // Every group's divergence takes the lowest levels' place, and never reaches main memory.
    source(levels, model_.potential() - layout.start_of(levels.begin));
    transform(model_.potential(), levels, dispatch);
    dispatch("tridiagonal", sweep_bytes(levels), [&] { tridiagonal_.sweep_up(spectrum, levels); });
  }
  for (int n = groups - 1; n >= 0; --n) {
    const Levels levels = group(n);
    dispatch("tridiagonal", sweep_bytes(levels),
             [&] { tridiagonal_.sweep_down(spectrum, levels); });
    // The next group goes on from this one's lowest level, which the transform would destroy.
    transform_back({levels.begin + (n > 0 ? 1 : 0), std::min(levels.end + 1, layout.nz)}, dispatch);
  }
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
