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

/// Reads the `input_sounding` layout of WRF, CM1 and ERF or the `prof.inp` layout of DALES, told
/// apart by the first line of numbers. Throws InputError, naming `source` and the line.
Sounding parse_sounding(std::string_view text, const std::string& source);

}  // namespace slabflow
