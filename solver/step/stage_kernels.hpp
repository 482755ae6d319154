#pragma once

#include <array>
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

/// The velocity before its projection.
inline constexpr int raw_copy = 2;

/// The parts of a stage. Each hands a kernel its fields, and exchanges the halos that it needs
/// while it works on the levels that need none.
template <class Real>
class StageKernels {
 public:
  /// A stage that writes the state puts its rates in `peaks`.
  StageKernels(const Model<Real>& model, Peaks* peaks);

  void advance_fields(const StagePlan& plan, const Dispatch& dispatch);
  void apply_walls(const StagePlan& plan, const Dispatch& dispatch);
  void find_potential(const StagePlan& plan, const Dispatch& dispatch);
  void correct(const StagePlan& plan, const Dispatch& dispatch);
  void update_surface_layer(const StagePlan& plan, const Dispatch& dispatch);

  /// For the stage that follows. `all_tables` fills those too that the strategy would not read.
  void update_forcing(const StagePlan& plan, bool all_tables, const Dispatch& dispatch);
  [[nodiscard]] bool forcing_needs_wind() const;

  /// Complete halos of the state, outside a step.
  void exchange_velocity();
  void exchange_scalars();
  void exchange_potential();

  /// What the tracer kernel is launched with, for timing it alone.
  [[nodiscard]] std::vector<TracerArguments<Real>> tracer_arguments(const StagePlan& plan) const;
  [[nodiscard]] Slab<TracerLevel<Real>> tracer_slab(Levels levels) const;
  [[nodiscard]] double tracer_bytes(const TracerGroup& group, const StagePlan& plan,
                                    Levels levels) const;

  [[nodiscard]] const LaunchOptions& options() const { return options_; }
  void set_options(const LaunchOptions& options) { options_ = options; }

  [[nodiscard]] std::size_t bytes() const { return projection_.bytes(); }

 private:
  void list_velocity_halos(int copy);
  void list_scalar_halos(int copy);
  template <class Level>
  Slab<Level> slab(const LevelTable<Level>& table, Levels levels, const StagePlan& plan) const;
  [[nodiscard]] Peaks* peaks_for(const StagePlan& plan) const;

  const Model<Real>& model_;
  Peaks* peaks_;
  LaunchOptions options_;
  std::vector<TracerGroup> tracer_groups_;
  Projection<Real> projection_;
  Exchange exchange_;
  LevelReduction reduction_;
};

}  // namespace slabflow
