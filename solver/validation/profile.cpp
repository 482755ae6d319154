#include "solver/validation/profile.hpp"

#include <algorithm>
#include <cmath>

#include "solver/case/interpolation.hpp"

namespace slabflow {
namespace {

Profile folded(const Profile& profile, double height) {
  Profile mean = profile;
  for (std::size_t k = 0; k < profile.z.size(); ++k) {
    mean.values[k] = (profile.values[k] + profile.at(height - profile.z[k])) / 2;
  }
  return mean;
}

/// Each cell counts by its thickness, and a profile on faces by the trapezoidal rule.
double volume_mean(const Profile& profile, const Grid& grid) {
  double sum = 0;
  for (int k = 0; k < grid.nz; ++k) sum += profile.at(grid.z_centre(k)) * grid.dz(k);
  return sum / grid.height();
}

/// Extends a linear decay from the surface, by way of its 5% level, to zero.
double layer_depth(const Profile& profile) {
  constexpr double fraction = 0.05;
  const auto share = [&](std::size_t k) { return profile.values[k] / profile.values.front(); };
  for (std::size_t k = 1; k < profile.z.size(); ++k) {
    if (share(k) <= fraction) {
      const double weight = (share(k - 1) - fraction) / (share(k - 1) - share(k));
      return std::lerp(profile.z[k - 1], profile.z[k], weight) / (1 - fraction);
    }
  }
  return NAN;
}

}  // namespace

double Profile::at(double height) const {
  return interpolate(z, height, [&](std::size_t k) { return values[k]; });
}

std::size_t place_of_extreme(std::span<const double> values, bool greatest) {
  std::size_t best = 0;
  for (std::size_t n = 1; n < values.size(); ++n) {
    const bool better = greatest ? values[n] > values[best] : values[n] < values[best];
    if (better || (std::isnan(values[best]) && !std::isnan(values[n]))) best = n;
  }
  return best;
}

double reduce_over_height(Profile profile, const Expectation& expectation, const Grid& grid) {
  using enum Expectation::OverHeight;
  const auto how = expectation.over_height;
  if (expectation.fold) profile = folded(profile, grid.height());
  if (how == none) return profile.values.front();
  if (how == at) return expectation.height <= grid.height() ? profile.at(expectation.height) : NAN;
  if (how == mean) return volume_mean(profile, grid);
  if (how == depth) return layer_depth(profile);

  const std::size_t k = place_of_extreme(profile.values, how == max || how == height_of_max);
  if (how == min || how == max || std::isnan(profile.values[k])) return profile.values[k];
  return expectation.fold ? std::min(profile.z[k], grid.height() - profile.z[k]) : profile.z[k];
}

}  // namespace slabflow
