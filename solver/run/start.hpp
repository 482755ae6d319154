#pragma once

#include <optional>
#include <string>

#include "output/checkpoint.hpp"
#include "output/run_folder.hpp"
#include "output/writer.hpp"
#include "solver/case/reader.hpp"
#include "solver/run/branch.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/later_output.hpp"
#include "solver/run/run.hpp"
#include "solver/run/summary.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {

/// Where a run starts: from the case's initial state, from another run's flow, or from its own
/// checkpoint. Every function that does work is collective, and refuses with InputError.
class Start {
 public:
  /// Reads the case, and makes every check of it, the folder and the checkpoint. Allocates no field
  /// and writes nothing.
  Start(const RunRequest& request, output::Writer& writer);

  [[nodiscard]] const LoadedCase& loaded() const { return loaded_; }
  [[nodiscard]] const output::RunFolder& folder() const { return folder_; }
  [[nodiscard]] const Provenance& provenance() const { return provenance_; }

  /// The clock of the checkpoint, if the run goes on from its own.
  [[nodiscard]] std::optional<Clock::Reading> resumed() const;

  /// The run to resume has finished already.
  [[nodiscard]] bool is_done() const { return done_; }

  void load(Simulation& simulation) const;

  /// Makes and locks the folder, and makes way for the run's output. This is the first write.
  LaterOutput take_folder();

 private:
  void check_folder();
  void check_replacement() const;
  void check_branch() const;
  void check_resumption();

  const RunRequest& request_;
  output::Writer& writer_;
  output::RunFolder folder_;
  std::optional<output::CheckpointReader> checkpoint_;  ///< the run's own
  std::optional<Branch> branch_;
  LoadedCase loaded_;
  Provenance provenance_;
  bool done_ = false;
  // Only the first rank knows these.
  Outcome earlier_;
  bool was_empty_ = false;
  bool repeats_later_output_ = true;
};

}  // namespace slabflow
