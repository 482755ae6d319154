#include "solver/validation/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "solver/case/formula.hpp"
#include "solver/validation/profile.hpp"

namespace slabflow {
namespace {

using Records = std::span<const TimedRecord>;

struct Unmeasurable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Records records_within(const std::array<double, 2>& window, Records records) {
  const auto [start, end] = window;
  const double rounding = 1e-12 * end;
  if (records.empty()) throw Unmeasurable("there are no statistics");
  if (records.front().time > start + rounding || records.back().time < end - rounding) {
    throw Unmeasurable(fmt::format("needs t = {:g} to {:g}, but statistics cover {:g} to {:g}",
                                   start, end, records.front().time, records.back().time));
  }
  const Records within(std::ranges::lower_bound(records, start - rounding, {}, &TimedRecord::time),
                       std::ranges::upper_bound(records, end + rounding, {}, &TimedRecord::time));
  if (within.empty()) {
    throw Unmeasurable(fmt::format("no statistics fall within t = {:g} to {:g}", start, end));
  }
  return within;
}

const output::Variable& find(const output::Record& record, const std::string& name) {
  const auto found = std::ranges::find(record, name, &output::Variable::name);
  if (found == record.end()) throw Unmeasurable("the run has no statistic " + name);
  return *found;
}

std::vector<double> centres(const Grid& grid) {
  std::vector<double> z(grid.nz);
  for (int k = 0; k < grid.nz; ++k) z[k] = grid.z_centre(k);
  return z;
}

std::vector<double> heights_of(const output::Variable& variable, const Grid& grid) {
  if (variable.dimensions.empty()) return {};
  if (variable.dimensions == std::vector<std::string>{"z"}) return centres(grid);
  if (variable.dimensions == std::vector<std::string>{"z_face"}) return grid.z_faces;
  throw Unmeasurable(variable.name + " is neither a series nor a profile");
}

/// Leaves out the times with nothing to sample, such as those without clouds.
Profile time_mean(const std::string& name, const Grid& grid, Records records) {
  const output::Variable& first = find(records.front().record, name);
  Profile mean{heights_of(first, grid), std::vector<double>(first.values.size())};
  std::vector<double> samples(mean.values.size());
  for (const TimedRecord& timed : records) {
    const std::vector<double>& values = find(timed.record, name).values;
    for (std::size_t k = 0; k < samples.size(); ++k) {
      if (std::isnan(values[k])) continue;
      mean.values[k] += values[k];
      ++samples[k];
    }
  }
  for (std::size_t k = 0; k < samples.size(); ++k) mean.values[k] /= samples[k];
  return mean;
}

/// From the time-mean stress on the bottom, or on both walls.
double wall_friction_velocity(const Grid& grid, Records records, bool both_walls) {
  const Profile along_x = time_mean("u_flux", grid, records);
  const Profile along_y = time_mean("v_flux", grid, records);
  const auto stress = [&](double z) { return std::hypot(along_x.at(z), along_y.at(z)); };
  return std::sqrt(both_walls ? (stress(0) + stress(grid.height())) / 2 : stress(0));
}

/// The quantity, formed from the means over `records`. It lies on faces if all its profiles do.
Profile form(Formula& quantity, bool fold, const Grid& grid, Records records) {
  std::vector<Profile> inputs;
  Profile result;
  for (const std::string& name : quantity.variables()) {
    if (name == "z") {
      inputs.push_back({grid.z_faces, grid.z_faces});
    } else if (name == "u_tau") {
      inputs.push_back({{}, {wall_friction_velocity(grid, records, fold)}});
    } else {
      inputs.push_back(time_mean(name, grid, records));
    }
    const std::vector<double>& z = inputs.back().z;
    if (result.z.empty() || std::ssize(z) == grid.nz) result.z = z;
  }

  std::vector<double> values(inputs.size());
  for (const double z : result.z.empty() ? std::vector<double>{0} : result.z) {
    std::ranges::transform(inputs, values.begin(), [&](const Profile& in) { return in.at(z); });
    result.values.push_back(quantity(values));
  }
  return result;
}

double value_of(const Expectation& expectation, const Grid& grid, Records all_records) {
  const Records records = records_within(expectation.window, all_records);
  Formula quantity(expectation.quantity, expectation.name);
  const auto value_over = [&](Records some) {
    const Profile profile = form(quantity, expectation.fold, grid, some);
    if (profile.z.empty() != (expectation.over_height == Expectation::OverHeight::none)) {
      throw Unmeasurable(profile.z.empty() ? "a series takes neither height nor over_height"
                                           : "a profile needs height or over_height");
    }
    return reduce_over_height(profile, expectation, grid);
  };

  using enum Expectation::OverTime;
  const auto how = expectation.over_time;
  if (how == mean) return value_over(records);
  std::vector<double> series(records.size());
  for (std::size_t n = 0; n < series.size(); ++n) series[n] = value_over(records.subspan(n, 1));
  const std::size_t n = place_of_extreme(series, how == max || how == time_of_max);
  return how == min || how == max || std::isnan(series[n]) ? series[n] : records[n].time;
}

}  // namespace

std::vector<std::string> statistics_needed(std::span<const Expectation> expectations) {
  std::set<std::string> names;
  for (const Expectation& expectation : expectations) {
    const Formula quantity(expectation.quantity, expectation.name);
    names.insert(quantity.variables().begin(), quantity.variables().end());
  }
  names.erase("z");
  if (names.erase("u_tau") > 0) names.insert({"u_flux", "v_flux"});
  return {names.begin(), names.end()};
}

std::vector<Measurement> measure(std::span<const Expectation> expectations, const Grid& grid,
                                 Records records) {
  std::vector<Measurement> measurements;
  for (const Expectation& expectation : expectations) {
    Measurement& measurement = measurements.emplace_back();
    measurement.expected = expectation;
    try {
      const double value = value_of(expectation, grid, records);
      if (!std::isfinite(value)) throw Unmeasurable("the quantity has no finite value there");
      measurement.value = value;
    } catch (const Unmeasurable& error) {
      measurement.reason = error.what();
    }
  }
  return measurements;
}

}  // namespace slabflow
