#pragma once

#include "solver/model/model.hpp"
#include "solver/model/stage_copies.hpp"

namespace slabflow {

/// Keeps the level means, and the tables made from them and from the forcing, up with the stages.
template <class Real>
class ForcingTables {
 public:
  explicit ForcingTables(const Model<Real>& model);

  /// Whether `update` has to wait for the stage's projection. That changes no mean wind but by
  /// round-off, which matters only in the state: a resumed run has nothing else to start from.
  [[nodiscard]] bool waits_for_projection(const StageCopies& plan) const;

  /// For the stage that follows `plan`. Without `all_tables` it leaves out those that `strategy`
  /// would not read.
  void update(const StageCopies& plan, Strategy strategy, bool all_tables,
              const Dispatch& dispatch);

  /// Gives the tracer kernel the means that a substep starts from, and the step's mean forcing.
  void update_for(const StageCopies& substep, const Dispatch& dispatch);

 private:
  /// Of `count` fields from a forced position on, as `plan` leaves them, with their forcing.
  void find_means(int first, int count, Levels levels, const StageCopies& plan,
                  const Dispatch& dispatch);
  void tabulate_for_tracers(int when, const Dispatch& dispatch) const;

  const Model<Real>& model_;
  Levels wind_levels_;  ///< of this rank, on which means are needed
  Levels scalar_levels_;
  LevelReduction reduction_;
};

}  // namespace slabflow
