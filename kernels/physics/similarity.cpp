#include "kernels/physics/similarity.hpp"

#include <algorithm>

#include "kernels/physics/constants.hpp"

namespace slabflow {

using constants::von_karman;

Similarity<double> SurfaceLayer::at(double zeta) const {
  const double neutral = std::log(height_over_roughness);
  const double zeta_rough = zeta / height_over_roughness;
  if (zeta >= 0) {
    return {von_karman / (neutral + stable_momentum * (zeta - zeta_rough)),
            von_karman / (neutral + stable_heat * (zeta - zeta_rough)), 1 + stable_momentum * zeta,
            1 + stable_heat * zeta};
  }
  // Paulson's (1970) integrals, from the roughness height to the first level.
  const double y = std::sqrt(1 - 16 * zeta);
  const double y0 = std::sqrt(1 - 16 * zeta_rough);
  const double x = std::sqrt(y);
  const double x0 = std::sqrt(y0);
  const double heat = std::log((1 + y) / (1 + y0));
  const double momentum =
      2 * std::log((1 + x) / (1 + x0)) + heat - 2 * std::atan((x - x0) / (1 + x * x0));
  return {von_karman / (neutral - momentum), von_karman / (neutral - 2 * heat), 1 / x, 1 / y};
}

double SurfaceLayer::stability_number(double zeta) const {
  const Similarity<double> state = at(zeta);
  const double momentum = state.momentum / von_karman;
  const double heat = state.heat / von_karman;
  switch (known) {
    case Known::wind_and_value:
      return zeta * momentum * momentum / heat;
    case Known::wind_and_flux:
      return zeta * momentum * momentum * momentum;
    case Known::friction_and_value:
      return zeta / heat;
    case Known::friction_and_flux:
      break;
  }
  return zeta;
}

double SurfaceLayer::solve(double number) const {
  if (number == 0) return 0;
  constexpr double most_unstable = 1e7;
  double most_stable = 10;
  if (known == Known::wind_and_flux && stable_momentum > 0) {
    // Beyond this, more stability would carry less flux.
    const double fold =
        std::log(height_over_roughness) / (2 * stable_momentum * (1 - 1 / height_over_roughness));
    most_stable = std::min(most_stable, fold);
  }
  double low = 1e-12;
  double high = number > 0 ? most_stable : most_unstable;
  for (int halving = 0; halving < 32; ++halving) {
    const double middle = std::sqrt(low * high);
    (std::abs(stability_number(std::copysign(middle, number))) < std::abs(number) ? low : high) =
        middle;
  }
  return std::copysign(high, number);
}

}  // namespace slabflow
