#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "output/run_folder.hpp"
#include "output/statistics_file.hpp"
#include "solver/case/reader.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/field_series.hpp"
#include "solver/run/later_output.hpp"
#include "solver/run/output_queue.hpp"
#include "solver/run/particle_files.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {

/// Takes fields, slices, particles, statistics and checkpoints from the simulation and queues them
/// for writing. All that is not const is collective.
class Recorder {
 public:
  /// Given the checkpoint that the run resumes from, it goes on from the output up to there.
  Recorder(const LoadedCase& loaded, const output::RunFolder& folder, Simulation& simulation,
           OutputQueue& queue, const std::optional<Clock::Reading>& resumed, LaterOutput& later);
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// `at_end` says that no step follows.
  void write(Clock::Due due, const Clock::Reading& reading, bool at_end = false);

  /// The checkpoint that a run ends with. `interrupted` is by a signal or the wall limit.
  void write_last_checkpoint(const Clock::Reading& reading, bool interrupted);

  /// Returns when all is written, and says what has befallen earlier files meanwhile.
  void finish();

  [[nodiscard]] bool has_checkpoint() const { return checkpoint_step_ >= 0; }

 private:
  void write_statistics();
  void write_fields(std::int64_t step, bool at_end);
  void set_foreign_statistics_aside() const;
  /// Does nothing if this step has a checkpoint already. A `durable` one outlasts a power cut.
  void write_checkpoint(const Clock::Reading& reading, bool durable, bool is_last);
  void finish_last_fields(bool durable);
  void drop_checkpoints_before(std::int64_t step) const;
  void report_altered_files();

  const LoadedCase& loaded_;
  const output::RunFolder& folder_;
  Simulation& simulation_;
  OutputQueue& queue_;
  LaterOutput& later_;
  std::optional<FieldSeries> fields_;
  std::optional<ParticleSeries> particles_;
  std::vector<FieldSeries> slices_;
  std::optional<output::StatisticsFile> statistics_;  ///< on the first rank's writer
  std::int64_t checkpoint_step_ = -1;
  /// Writes the last fields while `queue_` writes the last checkpoint. Last, so that it ends first.
  std::optional<OutputQueue> last_fields_;
};

}  // namespace slabflow
