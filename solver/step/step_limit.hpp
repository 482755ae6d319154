#pragma once

#include "kernels/launch/rates.hpp"
#include "solver/case/case.hpp"

namespace slabflow {

/// Picks the longest stable step, from the rates that the kernels found and from the forcing.
class StepLimit {
 public:
  explicit StepLimit(const Case& setup);

  /// Infinite if nothing moves or can start to.
  [[nodiscard]] double stable(const Rates<double>& rates, double time) const;

 private:
  /// The quickest change that the forcing and the wall fluxes can bring about, per second.
  [[nodiscard]] double forcing_rate(double time) const;

  const Case& setup_;
  bool limited_;
  bool forcing_varies_ = false;
  double steady_forcing_rate_;
};

}  // namespace slabflow
