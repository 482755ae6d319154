#include <fmt/core.h>

#include <algorithm>

#include "solver/case/text.hpp"
#include "solver/validation/validation.hpp"

namespace slabflow {
namespace {

std::string number(const std::optional<double>& value) {
  return value ? fmt::format("{:.6g}", *value) : "-";
}

std::string verdict(const Measurement& measurement) {
  if (!measurement.value) return "NOT MEASURED: " + measurement.reason;
  if (measurement.met()) return "ok";
  return *measurement.value < measurement.expected.range[0] ? "MISS: too low" : "MISS: too high";
}

}  // namespace

std::string validation_report(std::span<const Measurement> measurements) {
  std::size_t width = 0;
  for (const Measurement& measurement : measurements) {
    width = std::max(width, measurement.expected.name.size());
  }
  const auto row = [&](const std::string& name, const std::string& measured,
                       const std::string& published, const std::string& accepted,
                       const std::string& result) {
    return fmt::format("  {:<{}}  {:>11}  {:>10}  {:<20}  {}\n", name, width, measured, published,
                       accepted, result);
  };

  std::string text = row("", "measured", "published", "accepted", "result");
  Names sources;
  for (const Measurement& measurement : measurements) {
    const Expectation& expected = measurement.expected;
    text +=
        row(expected.name, number(measurement.value), number(expected.published),
            number(expected.range[0]) + " to " + number(expected.range[1]), verdict(measurement));
    if (!contains(sources, expected.source)) sources.push_back(expected.source);
  }
  text += fmt::format("  Source: {}\n", joined(sources, "; "));

  const auto met = std::ranges::count_if(measurements, &Measurement::met);
  const auto unmeasured =
      std::ranges::count_if(measurements, [](const Measurement& item) { return !item.value; });
  const auto missed = std::ssize(measurements) - met - unmeasured;
  text += fmt::format("{} of {} ranges met", met, measurements.size());
  if (missed > 0) text += fmt::format(", {} MISSED", missed);
  if (unmeasured > 0) text += fmt::format(", {} NOT MEASURED", unmeasured);
  return text + ".\n";
}

}  // namespace slabflow
