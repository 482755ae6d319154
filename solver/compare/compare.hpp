#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/launch/options.hpp"
#include "solver/case/reader.hpp"
#include "solver/run/flag_values.hpp"

namespace slabflow {

/// What `slabflow compare` is asked for. docs/compare.md explains each flag. An empty list stands
/// for the default, which for the strategies is all four, unless the particles' choices vary.
struct CompareRequest {
  std::string case_name;  ///< a canned name or a path
  Overrides overrides;    ///< without a grid, which comes from `grids`

  std::vector<Precision> precisions;
  std::vector<Cells> grids;
  std::vector<int> level_costs;

  std::vector<Strategy> strategies;
  std::vector<Block> blocks;
  std::vector<int> coarsens;
  std::vector<int> climbs;
  std::vector<Launch> launches;
  std::vector<Remainder> remainders;
  std::vector<int> min_blocks;
  std::vector<ParticleOrder> particle_orders;
  std::vector<ParticleSampling> particle_samplings;

  std::optional<std::string> only;  ///< a kernel to time alone
  std::optional<double> seconds;    ///< of timing for each variant
  std::optional<double> spin_up;    ///< simulated time for the flow to develop
  std::optional<std::filesystem::path> json;
  int threads = 0;
};

/// Times every combination of the lists and prints the ranking. Collective: it needs a
/// ranks::Session, and starts the machine::Session itself. Throws InputError before it has written
/// anything, and std::runtime_error after its report if variants computed different flows.
void compare(const CompareRequest& request);

}  // namespace slabflow
