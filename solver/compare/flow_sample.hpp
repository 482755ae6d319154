#pragma once

#include <string>
#include <vector>

#include "solver/step/simulation.hpp"

/// Whether two variants computed the same flow, told without keeping a large grid on the host.
namespace slabflow::comparison {

/// How far a flow lies from another, in the field where that is furthest.
struct Difference {
  std::string field;
  double relative = 0;  ///< to the field's scale; infinite if a value is not finite
};

/// The largest `Difference::relative` that round-off explains after a few steps.
constexpr double round_off_limit(Precision precision) {
  return precision == Precision::float32 ? 1e-4 : 1e-10;
}

/// The prognostic fields of this rank: all of a small grid, and of a large one the first, middle
/// and last plane in each direction. Those hold every pair of indices, so they meet any fault that
/// depends on a cell's place in its block.
class FlowSample {
 public:
  /// Collective, as is `difference`.
  FlowSample(Simulation& simulation, const Case& setup);

  /// Of the simulation's present flow from this one. The same on every rank.
  [[nodiscard]] Difference difference(Simulation& simulation) const;

 private:
  struct Field {
    std::string name;
    std::vector<double> values;
    double scale = 0;
  };

  [[nodiscard]] std::vector<double> read(Simulation& simulation, const std::string& name) const;
  void share_velocity_scale(Thermodynamics thermodynamics, double time);

  std::vector<Region> regions_;
  std::vector<Field> fields_;
};

}  // namespace slabflow::comparison
