#include "tests/support/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "solver/case/fields.hpp"

namespace slabflow::test {
namespace {

/// What two values may differ by: a share of the largest in their array, and a floor for arrays
/// that hold nothing but round-off, such as w in a single column.
struct Tolerance {
  double share;
  double floor;
};

Tolerance tolerance_for(const std::string& name, Precision precision) {
  const bool is_state = name.starts_with("state ");
  if (precision == Precision::float64) return {is_state ? 1e-11 : 1e-9, 1e-13};
  return {is_state ? 1e-4 : 2e-3, 1e-6};
}

/// The statistic that counts the cells which this one is taken over; empty if it takes all.
std::string count_behind(const std::string& name) {
  if (name.ends_with("_cloud") || name == "cloud_fraction") return "cloud_fraction";
  if (name.ends_with("_core") || name == "core_fraction") return "core_fraction";
  return name == "cloud_cover" ? name : "";
}

/// In single precision a cell at the edge of a cloud may fall on either side of it. That may change
/// a count a little, or on a small grid much, but then on few levels.
bool is_recount(const Values& found, const Values& wanted) {
  const Values changes = found - wanted;
  const auto large =
      std::ranges::count_if(changes, [](double change) { return std::abs(change) > 0.02; });
  return std::isfinite(largest(changes)) && 10 * large <= std::ssize(changes);
}

template <class Describe>
testing::AssertionResult without_faults(const Results& found, const Results& wanted,
                                        const Describe& fault_of) {
  std::string faults = found.size() == wanted.size() ? "" : "\n  the names differ";
  for (const auto& [name, values] : wanted) {
    const bool comparable = found.contains(name) && found.at(name).size() == values.size();
    const std::string fault = comparable ? fault_of(name, found.at(name), values) : "is missing";
    if (!fault.empty()) faults += fmt::format("\n  {} {}", name, fault);
  }
  return faults.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << faults;
}

std::streamsize bytes_in(const Values& values) {
  return static_cast<std::streamsize>(values.size() * sizeof(double));
}

}  // namespace

Results state_of(Trial& trial) {
  Results results{{"state time", {trial->time()}}, {"state step", {trial->step_limit()}}};
  for (const std::string& name : trial->state_names()) {
    Values values = trial.field(name);
    for (double& value : values) value -= trial->state_offset(name);
    // The root of a small difference magnifies round-off.
    results[name == "eddy_viscosity" ? "field " + name : "state " + name] = std::move(values);
  }
  return results;
}

Results everything_of(Trial& trial) {
  Results results = state_of(trial);
  for (const std::string& name : output_variables(trial.setup())) {
    if (!results.contains("state " + name)) results["field " + name] = trial.field(name);
  }
  results.merge(trial.statistics());
  results.erase("max_divergence");  // round-off itself
  return results;
}

testing::AssertionResult agree(const Results& found, const Results& wanted, Precision precision) {
  return without_faults(found, wanted, [&](const std::string& name, Values a, Values b) {
    if (const std::string count = count_behind(name); !count.empty()) {
      const Values& here = found.at(count);
      const Values& there = wanted.at(count);
      const bool recounted = precision == Precision::float32 && is_recount(here, there);
      for (std::size_t n = 0; n < a.size(); ++n) {
        const bool no_cells = here[n] == 0 && std::isnan(a[n]) && std::isnan(b[n]);
        if (no_cells || (recounted && here[n] != there[n])) a[n] = b[n] = 0;
      }
    }
    const auto [share, floor] = tolerance_for(name, precision);
    const double difference = largest(a - b);
    if (std::isfinite(difference) && difference <= share * largest(b) + floor) return std::string();
    return fmt::format("differs by {:.3g} in {:.3g}", difference, largest(b));
  });
}

testing::AssertionResult identical(const Results& found, const Results& wanted) {
  return without_faults(found, wanted, [](const std::string&, const Values& a, const Values& b) {
    if (std::memcmp(a.data(), b.data(), bytes_in(a)) == 0) return std::string();
    return fmt::format("differs by {:.3g}", largest(a - b));
  });
}

void save(const Results& results, const std::filesystem::path& file) {
  std::filesystem::create_directories(file.parent_path());
  std::ofstream out(file, std::ios::binary);
  out.exceptions(std::ios::failbit | std::ios::badbit);
  for (const auto& [name, values] : results) {
    out << name << '\n' << values.size() << '\n';
    out.write(reinterpret_cast<const char*>(values.data()), bytes_in(values));
  }
}

Results load(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  Results results;
  std::size_t count = 0;
  for (std::string name; std::getline(in, name) && (in >> count).ignore();) {
    Values& values = results[name] = Values(count);
    in.read(reinterpret_cast<char*>(values.data()), bytes_in(values));
  }
  if (results.empty()) throw std::runtime_error("there are no results in " + file.string());
  return results;
}

}  // namespace slabflow::test
