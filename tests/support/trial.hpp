#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "solver/step/simulation.hpp"

namespace slabflow::test {

using Values = std::vector<double>;
using Results = std::map<std::string, Values>;
using Exact = std::function<double(const Point&)>;

/// Lines of TOML, each `dotted.key = value`. A later line replaces an earlier one.
struct Settings {
  Settings(const char* text = "") : lines(text) {}
  Settings(std::string text) : lines(std::move(text)) {}

  Settings operator+(const Settings& more) const { return lines + "\n" + more.lines; }

  std::string lines;
};

Settings cells(int nx, int ny, int nz);
Settings fixed_step(double step);
Case case_of(const Settings& settings);

inline const RunOptions in_single{Precision::float32, {}};

/// A simulation, seen as plain values over the whole domain on every rank.
class Trial {
 public:
  explicit Trial(const Settings& settings, const RunOptions& options = {});

  Simulation* operator->() { return simulation_.get(); }
  [[nodiscard]] const Case& setup() const { return setup_; }
  [[nodiscard]] const Grid& grid() const { return setup_.grid; }

  /// Each as long as the simulation allows.
  Trial& take_steps(int count);
  Trial& run_to(double end);

  /// With u, v and w on their own faces.
  Values field(const std::string& name);
  Results statistics();
  double series(const std::string& name) { return statistics().at(name).at(0); }

  /// `exact` now, at the places of `field(name)`.
  [[nodiscard]] Values sample(const std::string& name, const Exact& exact) const;
  /// The largest difference between the two.
  double error(const std::string& name, const Exact& exact);
  /// The sum of density times depth times the mean of `name`, over the levels.
  double column_total(const std::string& name);

 private:
  Case setup_;
  std::unique_ptr<Simulation> simulation_;
};

/// The largest magnitude; infinite if any value is not a number.
double largest(const Values& values);
Values operator-(Values a, const Values& b);

}  // namespace slabflow::test
