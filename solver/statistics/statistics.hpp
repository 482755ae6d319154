#pragma once

#include "solver/model/model.hpp"
#include "solver/statistics/report.hpp"
#include "solver/statistics/samplers.hpp"

namespace slabflow {

/// Computes a record on the device. Collective.
template <class Real>
class Statistics {
 public:
  explicit Statistics(const Model<Real>& model);

  /// The stepper must have diagnosed the state, with a step of `pressure_step`.
  output::Record sample(double pressure_step);

 private:
  template <class Join, int Count, class TheSampler>
  LevelSamples reduce(const TheSampler& sampler, int parts = 1);
  [[nodiscard]] Sampler<Real> sampler() const;

  void add_reference_state(Report& report);
  void add_moments(Report& report);
  void add_clouds(Report& report);

  const Model<Real>& model_;
  LevelReduction reduction_;
  DeviceArray<unsigned> schemes_;
  DeviceArray<double> means_;
  DeviceArray<double> mean_virtual_theta_;
  DeviceArray<double> covered_;
};

}  // namespace slabflow
