#pragma once

#include <string>

#include "mesh/pinned_pool.hpp"
#include "solver/model/model.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {

/// Copies fields between the device and host arrays.
template <class Real>
class FieldCopier {
 public:
  explicit FieldCopier(const Model<Real>& model) : model_(model) {}

  /// Halos must be complete. For `pressure`, the model's potential must hold `pressure_step` times
  /// the pressure.
  output::Array field(const FieldRequest& request, double pressure_step);

  output::Array state(const std::string& name, Levels levels);
  void set_state(const output::Array& values, double offset);
  [[nodiscard]] double offset_of(const std::string& name) const;

 private:
  [[nodiscard]] Real* stored(const std::string& name) const;

  const Model<Real>& model_;
  PinnedPool pool_;
};

}  // namespace slabflow
