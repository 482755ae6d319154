#pragma once

#include "kernels/physics/arithmetic.hpp"
#include "kernels/physics/constants.hpp"

/// Moist air. `theta` is liquid-water potential temperature less the offset, as the field holds it.
namespace slabflow {

/// The reference state at one height.
template <class Real>
struct Air {
  Real buoyancy_per_unit;  ///< g / virtual theta; 1 if the scalar is buoyancy itself
  Real theta_offset;
  Real exner;
  Real pressure;
  Real warming;  ///< the rise of potential temperature per unit of water condensed
};

inline constexpr double condensation_heating = constants::latent_heat / constants::heat_capacity;
inline constexpr double vapour_lightness = constants::vapour_gas / constants::dry_gas - 1;

/// exp(x) within 1e-9 for -18 < x < 5, in double. Unlike the library's, it vectorises.
template <class Real>
SLABFLOW_INLINE Real bounded_exp(Real x) {
  const Real r = (x + 2) * Real(1.0 / 64);  // centred on the temperatures of the lower atmosphere
  const Real r2 = r * r;
  const Real low = r + r2 * (Real(1.0 / 2) + r * Real(1.0 / 6));
  const Real middle = Real(1.0 / 24) + r * Real(1.0 / 120);
  const Real high = Real(1.0 / 720) + r * Real(1.0 / 5040) + r2 * Real(1.0 / 40320);
  Real excess = low + r2 * r2 * (middle + r2 * high);  // exp(r) - 1, which keeps its digits
  excess *= excess + 2;
  excess *= excess + 2;
  excess *= excess + 2;
  return square(square(square(excess + 1))) * Real(0.1353352832366127);
}

template <class Real>
struct Saturation {
  Real humidity;
  Real slope;      ///< its first derivative in temperature
  Real curvature;  ///< and its second, nearly
};

/// Saturation over liquid water, with Bolton's (1980) vapour pressure.
template <class Real>
SLABFLOW_INLINE Saturation<Real> saturation(Real temperature, Real pressure) {
  constexpr Real ratio = Real(constants::dry_gas / constants::vapour_gas);
  constexpr Real steepness = Real(17.67 * 243.5);
  const Real inverse = 1 / (clamped(temperature, Real(160), Real(350)) - Real(29.65));
  const Real vapour_pressure =
      smaller(Real(611.2) * bounded_exp(Real(17.67) - steepness * inverse), pressure);
  const Real per_pressure = 1 / (pressure - (1 - ratio) * vapour_pressure);
  const Real humidity = ratio * vapour_pressure * per_pressure;
  const Real growth = steepness * inverse * inverse * pressure * per_pressure;
  return {humidity, humidity * growth, humidity * growth * (growth - 2 * inverse)};
}

template <class Real>
struct Cloud {
  Real water;
  Real saturation_slope;
};

/// Saturation adjustment: condenses until the air, warmed by it, is just saturated.
template <class Real>
SLABFLOW_INLINE Cloud<Real> condense(const Air<Real>& air, Real theta, Real total_water) {
  constexpr Real heating = Real(condensation_heating);
  const Real cold = (air.theta_offset + theta) * air.exner;
  Saturation<Real> first = saturation(cold, air.pressure);
  if (total_water <= first.humidity) return {0, 0};

  // Two steps of Halley's method leave 1e-10 of the water in a real cloud.
  const auto improve = [&](Real water, const Saturation<Real>& at) {
    const Real excess = total_water - water - at.humidity;
    const Real slope = 1 + heating * at.slope;
    const Real bend = excess * (heating * heating / 2) * at.curvature;
    return water + excess * slope / larger(slope * slope + bend, slope * slope / 2);
  };
  const Real guess = improve(0, first);
  Saturation<Real> second = saturation(cold + heating * guess, air.pressure);
  return {clamped(improve(guess, second), Real(0), total_water), second.slope};
}

/// Virtual potential temperature, less the offset.
template <class Real>
SLABFLOW_INLINE Real virtual_theta(const Air<Real>& air, Real theta, Real total_water,
                                   Real cloud_water) {
  const Real warmed = theta + air.warming * cloud_water;
  const Real lightness =
      Real(vapour_lightness) * total_water - Real(1 + vapour_lightness) * cloud_water;
  return warmed + (air.theta_offset + warmed) * lightness;
}

/// How buoyancy answers small changes of theta and of total water.
template <class Real>
struct BuoyancyResponse {
  Real to_heat;
  Real to_water;

  SLABFLOW_INLINE Real operator()(Real heat, Real water) const {
    return to_heat * heat + to_water * water;
  }
};

template <class Real>
SLABFLOW_INLINE BuoyancyResponse<Real> moist_response(const Air<Real>& air, Real theta,
                                                      Real total_water) {
  Cloud<Real> cloud = condense(air, theta, total_water);
  const Real absolute = air.theta_offset + theta + air.warming * cloud.water;
  const Real factor =
      1 + Real(vapour_lightness) * total_water - Real(1 + vapour_lightness) * cloud.water;
  const Real per_cloud_water = air.warming * factor - Real(1 + vapour_lightness) * absolute;
  const Real condensing =
      cloud.water > 0 ? per_cloud_water / (1 + Real(condensation_heating) * cloud.saturation_slope)
                      : 0;
  return {air.buoyancy_per_unit * (factor - condensing * cloud.saturation_slope * air.exner),
          air.buoyancy_per_unit * (Real(vapour_lightness) * absolute + condensing)};
}

}  // namespace slabflow
