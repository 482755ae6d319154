#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "solver/case/reader.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {

/// What `slabflow run` is asked for. docs/running.md explains each flag.
struct RunRequest {
  std::string case_name;  ///< a canned name or a path
  Overrides overrides;
  RunOptions options;
  int threads = 0;
  std::optional<std::filesystem::path> out;
  std::optional<std::int64_t> steps;
  std::optional<double> wall_limit;
  std::optional<std::filesystem::path> from;
  bool resume = false;
  bool overwrite = false;
};

/// Runs a case to its end or to a clean stop. Collective: it needs a ranks::Session, and starts the
/// machine::Session itself. Throws InputError only before it has written anything.
void run(const RunRequest& request);

/// The settings in force as TOML, with the memory needed in a comment. Starts no machine::Session.
std::string check(const RunRequest& request);

}  // namespace slabflow
