#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mesh/grid.hpp"
#include "output/host_data.hpp"
#include "solver/case/expectation.hpp"

namespace slabflow {

struct TimedRecord {
  double time = 0;
  output::Record record;
};

/// What a run gave for one expectation.
struct Measurement {
  Expectation expected;
  std::optional<double> value;
  std::string reason;  ///< why there is no value, such as a run that ended before the window did

  [[nodiscard]] bool met() const {
    return value && expected.range[0] <= *value && *value <= expected.range[1];
  }
};

/// The statistics that `measure` reads. Records may leave out all others.
std::vector<std::string> statistics_needed(std::span<const Expectation> expectations);

/// Measures each expectation on `records`, which rise in time. What cannot be measured gets a
/// reason rather than an exception.
std::vector<Measurement> measure(std::span<const Expectation> expectations, const Grid& grid,
                                 std::span<const TimedRecord> records);

/// A table of measured beside published values that ends in a verdict and a newline.
std::string validation_report(std::span<const Measurement> measurements);

}  // namespace slabflow
