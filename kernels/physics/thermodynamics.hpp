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
  /// Air with less water than this line in temperature holds no cloud.
  Real clear_at_zero;
  Real clear_per_kelvin;
};

inline constexpr double condensation_heating = constants::latent_heat / constants::heat_capacity;
using constants::vapour_lightness;

/// exp(x) within 1e-9 for -18 < x < 8, in double. Unlike the library's, it vectorises.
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

/// The saturation curve is held constant outside these temperatures. At the upper, water boils at
/// any pressure that a case may have.
inline constexpr double coldest_air = 160;
inline constexpr double hottest_air = 460;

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
  const Real inverse =
      1 / (clamped(temperature, Real(coldest_air), Real(hottest_air)) - Real(29.65));
  const Real vapour_pressure =
      smaller(Real(611.2) * bounded_exp(Real(17.67) - steepness * inverse), pressure);
  const Real per_pressure = 1 / (pressure - (1 - ratio) * vapour_pressure);
  const Real humidity = ratio * vapour_pressure * per_pressure;
  const Real growth = steepness * inverse * inverse * pressure * per_pressure;
  return {humidity, humidity * growth, humidity * growth * (growth - 2 * inverse)};
}

/// The saturation curve is convex, so all air below a tangent is cloudless. The nearer `theta` is
/// to the air's own, the more of it is known to be without computing its saturation.
template <class Real>
SLABFLOW_INLINE void draw_clear_line(Air<Real>& air, Real theta) {
  constexpr Real margin = Real(0.999);  // for round-off
  const Real temperature =
      clamped((air.theta_offset + theta) * air.exner, Real(coldest_air), Real(hottest_air));
  Saturation<Real> tangent = saturation(temperature, air.pressure);
  const Real share = tangent.humidity < margin ? margin : 0;  // the curve ends where water boils
  air.clear_at_zero = share * (tangent.humidity - tangent.slope * temperature);
  air.clear_per_kelvin = share * tangent.slope;
}

template <class Real>
SLABFLOW_INLINE auto is_surely_clear(const Air<Scalar<Real>>& air, Real theta, Real total_water) {
  const Real cold = smaller((air.theta_offset + theta) * air.exner, Real(hottest_air));
  return total_water <= air.clear_at_zero + air.clear_per_kelvin * cold;
}

template <class Real>
struct Cloud {
  Real water;
  Real saturation_slope;
};

/// Saturation adjustment: condenses until the air, warmed by it, is just saturated.
template <class Real>
SLABFLOW_INLINE Cloud<Real> condense(const Air<Scalar<Real>>& air, Real theta, Real total_water) {
  if (all(is_surely_clear(air, theta, total_water))) [[likely]]
    return {0, 0};
  constexpr Real heating = Real(condensation_heating);
  const Real cold = (air.theta_offset + theta) * air.exner;
  Saturation<Real> at = saturation<Real>(cold, air.pressure);
  auto settled = total_water <= at.humidity;
  if (all(settled)) return {0, 0};

  // Halley's method, which takes two steps in a real cloud. After a step as small as `small`, the
  // error is below 1e-11. The curve is too steep to trust for more than 20 K.
  constexpr Real small = Real(1e-5);
  constexpr Real longest = Real(20 / condensation_heating);
  constexpr int most_steps = 40;
  Cloud<Real> cloud{0, 0};
  SLABFLOW_ROLLED for (int count = 0; count < most_steps; ++count) {
    const Real excess = total_water - cloud.water - at.humidity;
    const Real slope = 1 + heating * at.slope;
    const Real bend = excess * (heating * heating / 2) * at.curvature;
    const Real halley = excess * slope / larger(slope * slope + bend, slope * slope / 2);
    const Real step = either(settled, Real(0), smaller(halley, longest));
    cloud = {cloud.water + step, either(settled, cloud.saturation_slope, at.slope)};
    settled = fabs(step) <= small;
    if (all(settled)) break;
    at = saturation<Real>(cold + heating * cloud.water, air.pressure);
  }
  return {clamped(cloud.water, Real(0), larger(total_water, Real(0))), cloud.saturation_slope};
}

/// Virtual potential temperature, less the offset.
template <class Real>
SLABFLOW_INLINE Real virtual_theta(const Air<Scalar<Real>>& air, Real theta, Real total_water,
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
SLABFLOW_INLINE BuoyancyResponse<Real> moist_response(const Air<Scalar<Real>>& air, Real theta,
                                                      Real total_water) {
  Real absolute = air.theta_offset + theta;
  Real factor = 1 + Real(vapour_lightness) * total_water;
  Real condensing = 0;
  if (!all(is_surely_clear(air, theta, total_water))) [[unlikely]] {
    Cloud<Real> cloud = condense(air, theta, total_water);
    absolute += air.warming * cloud.water;
    factor -= Real(1 + vapour_lightness) * cloud.water;
    const Real per_cloud_water = air.warming * factor - Real(1 + vapour_lightness) * absolute;
    const Real stiffness = 1 + Real(condensation_heating) * cloud.saturation_slope;
    condensing = either(cloud.water > 0, per_cloud_water / stiffness, Real(0));
    factor -= condensing * cloud.saturation_slope * air.exner;
  }
  return {air.buoyancy_per_unit * factor,
          air.buoyancy_per_unit * (Real(vapour_lightness) * absolute + condensing)};
}

}  // namespace slabflow
