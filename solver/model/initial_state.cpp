#include "solver/model/initial_state.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <numeric>

#include "kernels/level/column.hpp"
#include "mesh/errors.hpp"
#include "mesh/together.hpp"
#include "solver/model/requirements.hpp"

namespace slabflow {
namespace {

/// Stores sampled values with their noise: a hash of the seed and the cell's place in the domain.
template <class Real>
struct FillLevels {
  Layout layout;
  Real* field;
  std::uint32_t number;
  int first_level;
  const double* values;
  bool one_per_level;
  std::uint32_t seed;
  double amplitude;
  int noisy_levels;
  bool keeps_sign;

  SLABFLOW_INLINE void operator()(std::int64_t n) const {
    const Cell cell = layout.nth_cell(n, first_level);
    double value = values[one_per_level ? cell.k - first_level : n];
    if (cell.k < noisy_levels) {
      const auto word = [](int index) { return static_cast<std::uint32_t>(index); };
      const auto bits =
          r123::Philox4x32()({{word(cell.i), word(cell.j), word(cell.k), number}}, {{seed, 0}});
      value +=
          (keeps_sign && value < amplitude ? value : amplitude) * ((bits[0] + 0.5) * 0x1p-31 - 1);
    }
    const bool on_floor = number == field_number::w && cell.k == 0;
    layout.store(field, cell, on_floor ? 0 : static_cast<Real>(value));
  }
};

std::vector<double> positions(int count, double spacing, bool on_faces) {
  std::vector<double> result(count);
  for (int n = 0; n < count; ++n) result[n] = (n + (on_faces ? 0 : 0.5)) * spacing;
  return result;
}

/// The extremes of some values, and how many are the least.
struct Extremes {
  double least = INFINITY;
  double at_least = 0;
  double most = -INFINITY;

  void include(const Extremes& other) {
    if (other.least < least) at_least = 0;
    least = std::min(least, other.least);
    if (other.least == least) at_least += other.at_least;
    most = std::max(most, other.most);
  }
};

struct Filled {
  std::vector<double> means;  ///< of this rank's levels
  Extremes extremes;          ///< counted in levels; of water and tracers only
};

template <class Real>
Filled fill_field(const Case& setup, int number, double offset, const Layout& layout, Real* field,
                  bool keeps_sign) {
  const Grid& grid = setup.grid;
  const Case::Field& source = setup.fields[number];
  const bool uniform = !source.initial.varies_horizontally();
  const auto x = positions(uniform ? 1 : grid.nx, grid.dx(), number == field_number::u);
  const auto y = positions(uniform ? 1 : grid.ny, grid.dy(), number == field_number::v);
  std::vector<double> z(grid.nz);
  int noisy_levels = 0;
  for (int k = 0; k < grid.nz; ++k) {
    z[k] = number == field_number::w ? grid.z_faces[k] : grid.z_centre(k);
    if (source.noise > 0 && z[k] < setup.noise.below.value_or(grid.height())) noisy_levels = k + 1;
  }

  // A few levels at a time, so that no second copy of the field is needed.
  const std::size_t per_level = x.size() * y.size();
  const auto batch = static_cast<int>(
      std::clamp<std::size_t>((std::size_t{1} << 21) / per_level, 1, layout.levels.count()));
  const DeviceArray<double> on_device("initial values", batch * per_level);
  std::vector<double> values;
  Filled filled;
  for (int first = layout.levels.begin; first < layout.levels.end; first += batch) {
    const Levels levels{first, std::min(first + batch, layout.levels.end)};
    values.resize(levels.count() * per_level);
    source.initial.sample(x, y, std::span(z).subspan(first, levels.count()), values);
    for (double& value : values) value -= offset;
    for (std::size_t start = 0; start < values.size(); start += per_level) {
      const auto level = std::span(values).subspan(start, per_level);
      filled.means.push_back(std::reduce(level.begin(), level.end()) /
                             static_cast<double>(per_level));
      if (number < first_amount(setup)) continue;
      for (const double value : level) filled.extremes.include({value, 1, value});
    }
    upload(on_device.data(), values);
    for_each(
        "initial_state", layout.cells_in(levels),
        FillLevels<Real>{layout, field, static_cast<std::uint32_t>(number), first, on_device.data(),
                         uniform, setup.noise.seed, source.noise, noisy_levels, keeps_sign});
  }
  device().fence();
  filled.extremes.at_least /= static_cast<double>(per_level);
  return filled;
}

Extremes over_ranks(const Extremes& own) {
  const std::vector<double> all = ranks::join(std::array{own.least, own.at_least, own.most});
  Extremes whole;
  for (std::size_t n = 0; n < all.size(); n += 3) whole.include({all[n], all[n + 1], all[n + 2]});
  return whole;
}

}  // namespace

template <class Real>
InitialProfiles set_initial_state(const Case& setup, const std::vector<double>& offsets,
                                  const Layout& layout, FieldRange<Real> fields) {
  InitialProfiles profiles;
  for (int n = 0; n < static_cast<int>(setup.fields.size()); ++n) {
    Filled own;
    together<InputError>(
        [&] { own = fill_field(setup, n, offsets[n], layout, fields[n], is_water(setup, n)); });
    const std::vector<double> means = ranks::join(own.means);
    profiles.means.insert(profiles.means.end(), means.begin(), means.end());

    const Extremes whole = over_ranks(own.extremes);
    const bool is_amount = whole.least >= 0 && whole.most > 0;
    profiles.backgrounds.push_back(is_amount && 3 * whole.at_least > layout.nz ? whole.least : 0);
    // Only now is it known that this tracer's noise must not take it below zero.
    if (is_amount && !is_water(setup, n) && whole.least < setup.fields[n].noise) {
      fill_field(setup, n, offsets[n], layout, fields[n], true);
    }
  }
  return profiles;
}

template InitialProfiles set_initial_state(const Case&, const std::vector<double>&, const Layout&,
                                           FieldRange<float>);
template InitialProfiles set_initial_state(const Case&, const std::vector<double>&, const Layout&,
                                           FieldRange<double>);

}  // namespace slabflow
