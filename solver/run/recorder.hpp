#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "output/run_folder.hpp"
#include "output/statistics_file.hpp"
#include "solver/case/reader.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/output_queue.hpp"
#include "solver/run/particle_files.hpp"
#include "solver/run/snapshots.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {

/// Takes fields, slices, particles, statistics and checkpoints from the simulation and queues them
/// for writing. All that is not const is collective.
class Recorder {
 public:
  /// Given the checkpoint that the run resumes from, it first removes all later output.
  Recorder(const LoadedCase& loaded, const output::RunFolder& folder, Simulation& simulation,
           OutputQueue& queue, const std::optional<Clock::Reading>& resumed);
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  void write(Clock::Due due, const Clock::Reading& reading);

  /// Does nothing if this step has a checkpoint already.
  void write_checkpoint(const Clock::Reading& reading);

  [[nodiscard]] bool has_checkpoint() const { return checkpoint_step_ >= 0; }

 private:
  void write_statistics();

  const LoadedCase& loaded_;
  const output::RunFolder& folder_;
  Simulation& simulation_;
  OutputQueue& queue_;
  std::optional<Snapshots> fields_;
  std::optional<ParticleSeries> particles_;
  std::vector<Snapshots> slices_;
  std::optional<output::StatisticsFile> statistics_;  ///< on the first rank's writer
  std::int64_t checkpoint_step_ = -1;
};

}  // namespace slabflow
