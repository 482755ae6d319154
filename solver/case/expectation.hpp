#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace slabflow {

/// One `[[expect]]` entry: a number derived from a run's statistics, and the range it should meet.
struct Expectation {
  /// `mean` averages the statistics before the quantity is formed; the rest form it at each time.
  enum class OverTime : std::uint8_t { mean, min, max, time_of_min, time_of_max };
  enum class OverHeight : std::uint8_t {
    none,  ///< the quantity is a series
    at,    ///< its value at `height`
    mean,
    min,
    max,
    height_of_min,
    height_of_max,
    depth,  ///< the height where it falls to 5% of its surface value, over 0.95
  };

  std::string name;
  std::string quantity;  ///< a formula of the statistics' names
  std::array<double, 2> window{};
  OverTime over_time = OverTime::mean;
  OverHeight over_height = OverHeight::none;
  double height = 0;
  bool fold = false;  ///< average the two halves of a channel
  std::array<double, 2> range{};
  std::optional<double> published;
  std::string source;
};

}  // namespace slabflow
