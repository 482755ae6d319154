#pragma once

#include <optional>
#include <vector>

#include "solver/compare/flow_sample.hpp"
#include "solver/compare/plan.hpp"
#include "solver/compare/ranking.hpp"
#include "solver/step/simulation.hpp"

/// Timing the variants of one workload. A repeat is a whole step, or one call of the plan's kernel.
namespace slabflow::comparison {

struct Result {
  Variant variant;              ///< with defaults filled in
  std::vector<double> samples;  ///< seconds per repeat, one for each round
  int repeats = 0;              ///< that a round asks for
  Estimate time;
  int rank = 0;
  std::vector<KernelProfile> kernels;  ///< on this rank
  Difference difference;               ///< from the flow of the plan's first variant
};

struct Ranking {
  const Workload* workload = nullptr;
  std::vector<Result> results;  ///< the fastest first
  /// What it takes to fill the level tables once, if a variant uses Strategy::precompute.
  std::optional<double> table_seconds;

  [[nodiscard]] double ns_per_cell(double seconds) const {
    return seconds * 1e9 / static_cast<double>(workload->setup.grid.cells());
  }
  [[nodiscard]] bool has_same_flow(const Result& result) const {
    return result.difference.relative <= round_off_limit(workload->precision);
  }
  [[nodiscard]] bool flows_agree() const;
};

/// Collective. `simulation` must be that of `workload`, which must outlive the ranking. Throws
/// InputError if it has no such kernel as the plan names.
Ranking measure(Simulation& simulation, const Workload& workload, const TimingList& plan);

}  // namespace slabflow::comparison
