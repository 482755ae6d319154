#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "output/run_folder.hpp"
#include "solver/run/flag_values.hpp"
#include "solver/run/stop.hpp"
#include "solver/step/simulation.hpp"
#include "solver/validation/validation.hpp"

namespace slabflow {

/// What a run began with. It keeps this when it is resumed.
struct Provenance {
  std::string source;  ///< the canned case, or the case file as seen from the run's folder
  std::string from;    ///< what `--from` named
  std::optional<double> from_time;
};

/// What a run says of itself, on the screen and in `summary.json`. docs/output.md explains each
/// key.
struct Summary {
  enum class Status : std::uint8_t { running, finished, stopped, failed };

  Status status = Status::running;
  Stop stop = Stop::none;
  std::string failure;
  std::string case_name;
  std::string title;
  Provenance provenance;
  Cells cells{};
  bool has_particles = false;
  RunOptions options;
  std::string device;
  int ranks = 1;
  std::int64_t first_step = 0;
  std::int64_t steps = 0;
  double time = 0;
  double wall_seconds = 0;
  double startup_seconds = 0;
  std::optional<double> ns_per_cell_step;
  double bytes_per_cell = 0;
  std::array<double, 3> traffic_per_step{};  ///< bytes, messages and collectives
  std::vector<Measurement> validation;
};

std::string to_json(const Summary& summary);

/// The path from the working folder if it lies within, as a shell would need it typed.
std::string as_typed(const std::filesystem::path& path);

/// What a run prints when it starts, and when it has finished or stopped.
std::string opening_words(const Summary& summary, const output::RunFolder& folder);
std::string closing_words(const Summary& summary, const output::RunFolder& folder, bool resumable);

/// What an earlier run's summary says of it. An unreadable one says nothing.
struct Outcome {
  std::optional<Summary::Status> status;
  double time = 0;
  std::int64_t first_step = 0;
  Provenance provenance;

  [[nodiscard]] bool finished() const { return status == Summary::Status::finished; }
  /// It failed or was killed.
  [[nodiscard]] bool broke_off() const {
    return status == Summary::Status::running || status == Summary::Status::failed;
  }
};

Outcome read_outcome(const std::filesystem::path& path);

}  // namespace slabflow
