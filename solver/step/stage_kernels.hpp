#pragma once

#include <vector>

#include "solver/model/stage_copies.hpp"
#include "solver/step/projection.hpp"

namespace slabflow {

/// The parts of a stage. Each hands a kernel its fields, and exchanges the halos that it needs
/// while it works on the levels that need none.
template <class Real>
class StageKernels {
 public:
  /// A stage that writes the state puts its rates in `peaks`.
  StageKernels(const Model<Real>& model, Peaks* peaks);

  void advance_fields(const StageCopies& plan, const Dispatch& dispatch);
  void apply_walls(const StageCopies& plan, const Dispatch& dispatch);
  void find_potential(const StageCopies& plan, const Dispatch& dispatch);
  void correct(const StageCopies& plan, const Dispatch& dispatch);
  void update_surface_layer(const StageCopies& plan, const Dispatch& dispatch);

  /// One substep of the limited scalars, which the last stage leaves out, with their wall fluxes.
  void advance_limited(const StageCopies& substep, const Dispatch& dispatch);

  /// Complete halos of the state, outside a step.
  void exchange_velocity();
  void exchange_scalars();
  void exchange_potential();

  /// What the tracer kernel is launched with, for timing it alone.
  [[nodiscard]] std::vector<TracerArguments<Real>> tracer_arguments(const StageCopies& plan) const;
  [[nodiscard]] Slab<TracerLevel<Real>> tracer_slab(Levels levels) const;
  [[nodiscard]] double tracer_bytes(const TracerGroup& group, const StageCopies& plan,
                                    Levels levels) const;

  [[nodiscard]] const LaunchOptions& options() const { return options_; }
  void set_options(const LaunchOptions& options) { options_ = options; }

  [[nodiscard]] std::size_t bytes() const { return projection_.bytes(); }

 private:
  [[nodiscard]] Stage<Real> stage(const StageCopies& plan) const;
  void run_tracers(const StageCopies& plan, Levels levels, const Dispatch& dispatch);
  void apply_walls(const StageCopies& plan, int first, int count, const Dispatch& dispatch);
  void list_velocity_halos(int copy);
  void list_scalar_halos(int copy);
  template <class Level>
  Slab<Level> slab(const LevelTable<Level>& table, Levels levels, const StageCopies& plan) const;
  [[nodiscard]] Peaks* peaks_for(const StageCopies& plan) const;

  const Model<Real>& model_;
  Peaks* peaks_;
  LaunchOptions options_;
  std::vector<TracerGroup> tracer_groups_;
  Projection<Real> projection_;
  Exchange exchange_;
};

}  // namespace slabflow
