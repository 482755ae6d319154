#pragma once

namespace slabflow::constants {

inline constexpr double gravity = 9.81;
inline constexpr double von_karman = 0.4;
inline constexpr double dry_gas = 287.04;       ///< J / (kg K)
inline constexpr double vapour_gas = 461.5;     ///< J / (kg K)
inline constexpr double heat_capacity = 1005;   ///< J / (kg K), dry air at constant pressure
inline constexpr double latent_heat = 2.501e6;  ///< J / kg
inline constexpr double standard_pressure = 1e5;
inline constexpr double vapour_lightness = vapour_gas / dry_gas - 1;

}  // namespace slabflow::constants
