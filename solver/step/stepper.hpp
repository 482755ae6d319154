#pragma once

#include <optional>

#include "solver/step/floor_keeper.hpp"
#include "solver/step/forcing_tables.hpp"
#include "solver/step/stage_kernels.hpp"
#include "solver/step/step_limit.hpp"
#include "solver/step/waves.hpp"

namespace slabflow {

/// Advances a model in time. Everything here is collective.
template <class Real>
class Stepper {
 public:
  Stepper(const Model<Real>& model, const LaunchOptions& options);

  /// Takes one step, waits for it, and returns the rates of the new state.
  FlowRates step(const StepSpan& span);

  /// The same with each kernel passed through `dispatch`.
  FlowRates step(const StepSpan& span, const Dispatch& dispatch);

  /// Projects the state as it stands, and derives all that goes with it.
  FlowRates settle(double time);

  /// Derives only what a checkpoint leaves out.
  void restore(double time);

  /// Leaves `length` times the state's kinematic pressure in the model's `potential()`, and brings
  /// halos and forcing tables up to date. The state does not change.
  void diagnose(double time, double length);

  void complete_halos() { kernels_.exchange_velocity(); }

  /// For timing single kernels: the middle stage, which changes only scratch copies and the eddy
  /// viscosity, and the survey that ends a step.
  void rehearse(double time, double length, const Dispatch& dispatch);

  [[nodiscard]] const StageKernels<Real>& kernels() const { return kernels_; }

  [[nodiscard]] const LaunchOptions& options() const { return kernels_.options(); }
  void set_options(const LaunchOptions& options);

  /// Call it again whenever the passenger's launches change: the step is then recorded anew.
  void carry(Passenger passenger) {
    passenger_ = std::move(passenger);
    set_options(options());
  }

  [[nodiscard]] std::size_t bytes() const { return kernels_.bytes(); }

 private:
  void queue_step(const Dispatch& dispatch);
  void run_stage(const StageCopies& plan, const Dispatch& dispatch);
  void take_limited_substeps(const Dispatch& dispatch);
  void derive_from_state();
  void refresh_tables();

  void write_inputs(const StepSpan& span);
  void queue_inputs();
  void queue_survey(const Dispatch& dispatch);
  void queue_findings();
  FlowRates gather();
  FlowRates keep_floors(const FlowRates& rates);

  const Model<Real>& model_;
  PinnedArray<double> host_inputs_;
  DeviceArray<Peaks> peaks_;
  StageKernels<Real> kernels_;
  ForcingTables<Real> tables_;
  Waves<Real> waves_;
  FloorKeeper<Real> floors_;
  PinnedArray<double> findings_;  ///< the peaks, N^2 by level, and the standings
  Passenger passenger_;
  bool warm_ = false;  ///< every kernel has run, so a step can be recorded
  std::optional<Replay> replay_;
};

}  // namespace slabflow
