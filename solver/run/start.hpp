#pragma once

#include <optional>
#include <string>

#include "output/checkpoint.hpp"
#include "output/run_folder.hpp"
#include "output/writer.hpp"
#include "solver/case/reader.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/run.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {

/// Where a run starts: from the case's initial state, from another run's flow, or from its own
/// checkpoint. Every function is collective, and refuses with InputError.
class Start {
 public:
  /// Makes every check of the folder and the checkpoint. Allocates no field and writes nothing.
  Start(const RunRequest& request, const LoadedCase& loaded, output::RunFolder& folder,
        output::Writer& writer);

  /// The clock of the checkpoint, if the run goes on from its own.
  [[nodiscard]] const std::optional<Clock::Reading>& resumed() const { return resumed_; }

  /// What `--from` named when the run began, or nothing.
  [[nodiscard]] const std::string& origin() const { return origin_; }

  void load(Simulation& simulation) const;

  /// Makes and locks the folder, and clears it for a new run. This is the first write.
  void take_folder() const;

 private:
  void inspect_folder();
  void check_nothing_is_lost_by_starting_again() const;
  void check_resumable() const;
  void open_origin();
  void refuse_differences(std::string_view prefix, std::string_view advice) const;

  const RunRequest& request_;
  const LoadedCase& loaded_;
  output::RunFolder& folder_;
  output::Writer& writer_;
  bool was_empty_ = false;
  std::string origin_;
  std::optional<output::CheckpointReader> checkpoint_;
  std::optional<Clock::Reading> resumed_;
};

}  // namespace slabflow
