#pragma once

#include <string>

#include "solver/case/case.hpp"

namespace slabflow {

/// Powers of the SI units, written as the CF conventions want them.
struct Units {
  int kilogram = 0;
  int kelvin = 0;
  int metre = 0;
  int second = 0;

  constexpr Units operator*(const Units& other) const {
    return {kilogram + other.kilogram, kelvin + other.kelvin, metre + other.metre,
            second + other.second};
  }

  [[nodiscard]] std::string text() const {
    std::string result;
    const auto add = [&](const char* symbol, int power) {
      if (power == 0) return;
      if (!result.empty()) result += ' ';
      result += symbol;
      if (power != 1) result += std::to_string(power);
    };
    add("kg", kilogram);
    add("K", kelvin);
    add("m", metre);
    add("s", second);
    return result.empty() ? "1" : result;
  }
};

namespace units {
inline constexpr Units none{};
inline constexpr Units length{.metre = 1};
inline constexpr Units rate{.second = -1};
inline constexpr Units speed = length * rate;
inline constexpr Units energy = speed * speed;  ///< per unit mass
inline constexpr Units power = energy * rate;

inline Units of_field(const Case& setup, int field) {
  if (field < Case::velocities) return speed;
  if (field > Case::velocities || setup.thermodynamic_count() == 0) return none;
  return setup.physics.thermodynamics == Thermodynamics::buoyancy ? speed * rate
                                                                  : Units{.kelvin = 1};
}
}  // namespace units

}  // namespace slabflow
