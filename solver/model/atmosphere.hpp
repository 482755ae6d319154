#pragma once

#include <vector>

#include "kernels/level/column.hpp"
#include "solver/case/case.hpp"

namespace slabflow {

/// Owns the tables behind a case's Column: the inputs of the level terms that never change.
template <class Real>
class Atmosphere {
 public:
  /// `initial_means` is [field][level], less `offsets`.
  Atmosphere(const Case& setup, const std::vector<double>& offsets,
             const std::vector<double>& initial_means);

  [[nodiscard]] const Column<Real>& column() const { return column_; }

 private:
  DeviceArray<double> z_faces_;
  DeviceArray<Real> initial_means_;
  DeviceArray<double> inverse_theta_;
  Column<Real> column_;
};

}  // namespace slabflow
