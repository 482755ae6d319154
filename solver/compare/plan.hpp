#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "solver/compare/compare.hpp"

/// From a request to the list of things to time.
namespace slabflow::comparison {

inline constexpr std::size_t max_combinations = 4096;

/// The one kernel that changes the flow when it runs alone, and that has choices of its own.
inline constexpr const char* tracer_kernel = "tracers";

/// The choices that change the flow. Only variants of one workload are ranked against each other.
struct Workload {
  Case setup;
  Precision precision = Precision::float64;

  [[nodiscard]] Cells cells() const { return {setup.grid.nx, setup.grid.ny, setup.grid.nz}; }
};

/// The choices that must change nothing but the speed.
struct Variant {
  LaunchOptions launch;
  TracerOptions tracer;
  ParticleOptions particles{};

  /// The nearest options under which a whole step can run.
  [[nodiscard]] LaunchOptions for_whole_steps() const;
};

/// What decides which choices exist.
struct Platform {
  bool gpu = false;
  int ranks = 1;

  /// Elsewhere Launch::graph is Launch::stream.
  [[nodiscard]] bool has_graphs() const { return gpu && ranks == 1; }
};

struct TimingList {
  Platform platform;
  std::string case_name;
  std::vector<Workload> workloads;
  std::vector<Variant> variants;  ///< each is timed on each workload
  std::optional<std::string> only;
  bool tracer_choices = false;    ///< whether `Variant::tracer` was asked about
  bool particle_choices = false;  ///< likewise `Variant::particles`
  double spin_up = 0;
  double seconds = 0;     ///< of timing for each variant
  std::size_t bytes = 0;  ///< that the largest workload needs on the fullest rank
  std::vector<std::string> notes;
};

/// Reads the case and checks every combination. Throws InputError, and needs no machine::Session.
TimingList make_plan(const CompareRequest& request, const Platform& platform);

}  // namespace slabflow::comparison
