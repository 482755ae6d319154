#pragma once

#include <string>

#include "output/checkpoint.hpp"
#include "output/run_folder.hpp"
#include "solver/case/reader.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/run.hpp"
#include "solver/run/summary.hpp"

namespace slabflow {

Clock::Reading reading_of(const output::CheckpointReader& checkpoint);

/// Whether `--resume` may go on with what a folder holds. It writes nothing, refuses with
/// InputError, and reads NetCDF files, so it belongs on the first rank's writer.
struct Resumption {
  const RunRequest& request;
  const LoadedCase& loaded;
  const output::RunFolder& folder;
  const Outcome& earlier;

  void check(const output::CheckpointReader& checkpoint) const;

  /// A run that broke off before its first checkpoint may start again, as it will write the same
  /// files. `from` is what `--from` names now.
  void check_without_checkpoint(const std::string& from) const;

  /// Whether the run is at its end already, with nothing to add.
  [[nodiscard]] bool is_done(const output::CheckpointReader& checkpoint) const;

  /// Whether going on will write all again that the folder holds from after the checkpoint.
  [[nodiscard]] bool repeats_later_output(const output::CheckpointReader& checkpoint) const;

 private:
  void check_statistics(const output::CheckpointReader& checkpoint) const;
  [[nodiscard]] Clock clock_at(double time) const;
  [[nodiscard]] double latest_output_time() const;
};

}  // namespace slabflow
