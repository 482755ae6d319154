#pragma once

#include <span>

#include "solver/model/model.hpp"
#include "solver/model/stage_copies.hpp"

namespace slabflow {

/// Finds the frequency of the fastest gravity wave. A sharp inversion has a large N, but holds no
/// wave that fast, since the grid's shortest wave reaches beyond it.
template <class Real>
class Waves {
 public:
  explicit Waves(const Model<Real>& model);

  /// Queues a sample of the state's N^2, for which the scalars need their halos.
  void measure(const Dispatch& dispatch);

  /// 0 if the case can have no waves.
  [[nodiscard]] int levels() const { return static_cast<int>(smoothing_.size()); }

  /// The mean N^2 of this rank's levels, in device memory.
  [[nodiscard]] const double* means() const { return means_.data(); }

  /// From the profile of all ranks, which it overwrites.
  [[nodiscard]] double frequency(std::span<double> profile) const;

 private:
  /// A row of the factored matrix 1 - (d / dz)^2 / k^2.
  struct Row {
    double below;
    double per_pivot;
    double above;
  };

  const Model<Real>& model_;
  Layout lattice_;  ///< the cells that stand for each level
  LevelReduction reduction_;
  DeviceArray<double> means_;
  std::vector<Row> smoothing_;
};

}  // namespace slabflow
