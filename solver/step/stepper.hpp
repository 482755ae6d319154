#pragma once

#include <optional>
#include <vector>

#include "solver/step/projection.hpp"

namespace slabflow {

/// Which copies of the fields a stage reads and writes. The velocity goes by way of copy 2, since
/// the projection cannot work in place.
struct StagePlan {
  double weight;
  int stage;  ///< whose time its tendencies take
  int velocity_in;
  int scalars_in;
  int velocity_out;
  int scalars_out;
  int next_stage;  ///< whose time its result has
};

/// The strong-stability-preserving scheme of Shu and Osher, which stores no tendency.
inline constexpr std::array<StagePlan, 3> stages{{
    {1.0, 0, 0, 0, 1, 1, 1},
    {1.0 / 4, 1, 1, 1, 1, 2, 2},
    {2.0 / 3, 2, 1, 2, 0, 0, 1},
}};

/// What rides the flow without changing it. Called in each stage, while the velocity that the stage
/// reads is whole, halos included.
using Passenger = std::function<void(const StagePlan& plan, const Dispatch& dispatch)>;

/// Advances a model in time. Everything here is collective.
template <class Real>
class Stepper {
 public:
  Stepper(const Model<Real>& model, const LaunchOptions& options);

  /// Takes one step, waits for it, and returns the rates of the new state.
  Rates<double> step(const StepSpan& span);

  /// The same with each kernel passed through `dispatch`.
  Rates<double> step(const StepSpan& span, const Dispatch& dispatch);

  /// Projects the state as it stands, and derives all that goes with it.
  Rates<double> settle(double time);

  /// Derives only what a checkpoint leaves out.
  void restore(double time);

  /// Leaves `length` times the state's kinematic pressure in the model's `potential()`, and brings
  /// halos and forcing tables up to date. The state does not change.
  void diagnose(double time, double length);

  void complete_halos();

  /// For timing single kernels: the middle stage, which changes only scratch copies and the eddy
  /// viscosity.
  void rehearse(double time, double length, const Dispatch& dispatch);

  /// For the same: an Euler step of the tracers between two copies, in the state's winds.
  [[nodiscard]] std::vector<TracerArguments<Real>> tracer_arguments(const StagePlan& plan) const;
  [[nodiscard]] Slab<TracerLevel<Real>> tracer_slab(Levels levels) const;
  [[nodiscard]] double tracer_bytes(const TracerGroup& group, const StagePlan& plan,
                                    Levels levels) const;

  [[nodiscard]] const LaunchOptions& options() const { return options_; }
  void set_options(const LaunchOptions& options);

  /// Call it again whenever the passenger's launches change: the step is then recorded anew.
  void carry(Passenger passenger) {
    passenger_ = std::move(passenger);
    set_options(options_);
  }

  [[nodiscard]] std::size_t bytes() const { return projection_.bytes(); }

 private:
  void queue_step(const Dispatch& dispatch);
  void run_stage(const StagePlan& plan, const Dispatch& dispatch);

  void write_inputs(const StepSpan& span);
  void queue_inputs();
  void queue_peaks();
  Rates<double> wait_for_rates();

  void update_forcing(const StagePlan& plan, bool for_diagnosis, const Dispatch& dispatch);
  void advance_fields(const StagePlan& plan, const Dispatch& dispatch);
  void apply_walls(const StagePlan& plan, const Dispatch& dispatch);
  void find_potential(const StagePlan& plan, const Dispatch& dispatch);
  void correct(const StagePlan& plan, const Dispatch& dispatch);
  void update_surface_layer(const StagePlan& plan, const Dispatch& dispatch);

  void list_velocity_halos(int copy);
  void list_scalar_halos(int copy);
  template <class Level>
  Slab<Level> slab(const LevelTable<Level>& table, Levels levels, const StagePlan& plan) const;
  [[nodiscard]] Peaks* peaks_for(const StagePlan& plan) const;

  const Model<Real>& model_;
  LaunchOptions options_;
  std::vector<TracerGroup> tracer_groups_;
  Projection<Real> projection_;
  Exchange exchange_;
  LevelReduction reduction_;
  PinnedArray<double> host_inputs_;
  DeviceArray<Peaks> peaks_;
  PinnedArray<Peaks> host_peaks_;
  Passenger passenger_;
  bool warm_ = false;  ///< every kernel has run, so a step can be recorded
  std::optional<Replay> replay_;
};

}  // namespace slabflow
