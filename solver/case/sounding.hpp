#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slabflow {

/// The profiles of a sounding file, in SI units.
struct Sounding {
  struct Profile {
    std::string field;  ///< u, v, theta or qt
    std::vector<double> z;
    std::vector<double> values;
  };

  std::vector<Profile> profiles;
  std::optional<double> surface_pressure;
};

/// Reads the layout of CM1, DALES, SAM, UCLA-LES or WRF's single column, told apart by the first
/// lines of numbers. Throws InputError, naming `source` and the line, but a fault that has no
/// bearing on the heights up to `reach` only ends the profiles.
Sounding parse_sounding(std::string_view text, const std::string& source, double reach);

}  // namespace slabflow
