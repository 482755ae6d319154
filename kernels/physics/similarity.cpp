#include "kernels/physics/similarity.hpp"

#include <algorithm>

#include "kernels/physics/constants.hpp"

namespace slabflow {

using constants::von_karman;

namespace {

/// The size of z / L, up to `most`, at which `holds` stops holding.
template <class Condition>
double boundary(double most, const Condition& holds) {
  double low = 1e-12;
  double high = most;
  for (int halving = 0; halving < 32; ++halving) {
    const double middle = std::sqrt(low * high);
    (holds(middle) ? low : high) = middle;
  }
  return high;
}

}  // namespace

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

Similarity<double> SurfaceLayer::solve(double number) const {
  if (number == 0) return at(0);
  const bool gusty =
      number < 0 && (known == Known::wind_and_value || known == Known::wind_and_flux);
  const double power_of_wind = known == Known::wind_and_value ? 2 : 3;
  const auto resolved_number = [&](double zeta) {
    if (!gusty) return stability_number(zeta);
    // Gusts of 1.2 w* add to the wind in quadrature (Beljaars 1995). This is their share of U.
    const double share =
        1.2 * at(zeta).momentum * std::cbrt(-zeta * eddy_depth_over_height / von_karman);
    return stability_number(zeta) / std::pow(std::max(1 - share * share, 0.0), power_of_wind / 2);
  };

  double most_stable = 10;
  if (known == Known::wind_and_flux && stable_momentum > 0) {
    // Beyond this, more stability would carry less flux.
    const double fold =
        std::log(height_over_roughness) / (2 * stable_momentum * (1 - 1 / height_over_roughness));
    most_stable = std::min(most_stable, fold);
  }
  const double zeta = std::copysign(
      boundary(number > 0 ? most_stable : most_unstable,
               [&](double size) {
                 return std::abs(resolved_number(std::copysign(size, number))) < std::abs(number);
               }),
      number);
  Similarity<double> state = at(zeta);
  if (gusty) state.gusts = std::pow(number / stability_number(zeta), 1 / power_of_wind);
  return state;
}

double free_convection(const SurfaceLayer& layer) {
  // At a given difference in buoyancy, the flux goes as the root of this.
  const auto flux = [&](double size) { return std::pow(layer.at(-size).heat, 3) / size; };
  return boundary(layer.most_unstable,
                  [&](double size) { return flux(1.001 * size) < flux(size); });
}

}  // namespace slabflow
