#pragma once

#include <string>

#include "kernels/launch/rates.hpp"
#include "solver/step/forcing_pace.hpp"

namespace slabflow {

/// How fast a state changes, over all ranks.
struct FlowRates : Rates<double> {
  double wave_frequency = 0;

  [[nodiscard]] bool are_finite() const {
    return std::isfinite(advection + diffusion + frequency_squared);
  }
};

/// Judges steps by the rates that the kernels found and by the forcing.
class StepLimit {
 public:
  explicit StepLimit(const Case& setup);

  /// The longest step that the flow allows. Infinite if nothing moves.
  [[nodiscard]] double for_flow(const FlowRates& rates, double time) const;

  /// The longest, up to `limit`, that the forcing allows.
  [[nodiscard]] double for_forcing(double time, double limit) { return pace_.follow(time, limit); }

  /// Why a fixed step is unstable; empty if it is not.
  [[nodiscard]] std::string instability(const FlowRates& rates, double time, double step) const;

 private:
  [[nodiscard]] double decay(const FlowRates& rates, double subsidence) const;
  [[nodiscard]] double outflow(const FlowRates& rates, double subsidence) const;

  const Case& setup_;
  bool limited_;
  double sponge_;
  double diffusion_share_;
  ForcingPace pace_;
};

}  // namespace slabflow
