#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/launch/options.hpp"
#include "mesh/grid.hpp"
#include "output/host_data.hpp"
#include "solver/case/case.hpp"
#include "solver/particles/particles.hpp"

namespace slabflow {

/// Choices that the command line makes, rather than the case.
struct RunOptions {
  Precision precision = Precision::float64;
  LaunchOptions launch;
  ParticleOptions particles{};
};

/// The flow has blown up. Every rank throws it alike; the message names field, cell and time.
struct BlowUp : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A box of cells in global indices, which must lie within this rank's levels.
struct Region {
  Levels x;
  Levels y;
  Levels z;
};

struct FieldRequest {
  /// A prognostic field, `velocity`, `pressure`, `vorticity`, `q_criterion`, `eddy_viscosity`
  /// or `ql`.
  std::string name;
  Region region;  ///< may be empty
  Precision precision = Precision::float32;
  bool on_faces = false;  ///< u, v and w on each cell's lower face rather than at its centre
};

/// The flow on this rank, and the time step that advances it. Hides precision and back end.
/// Every function that is not const is collective: all ranks call it, in the same order.
class Simulation {
 public:
  Simulation() = default;
  virtual ~Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  [[nodiscard]] virtual Levels levels() const = 0;
  [[nodiscard]] virtual double time() const = 0;

  /// The case's fixed step, or the longest stable one within `max_step`. May be infinite.
  [[nodiscard]] virtual double step_limit() const = 0;

  /// Takes one step of length `step`, after which the time is exactly `arrival`. Throws BlowUp.
  virtual void advance(double step, double arrival) = 0;

  /// Profiles over all levels and series, the same on every rank.
  virtual output::Record statistics() = 0;

  /// A copy in pinned host memory. Winds are relative to the ground.
  virtual output::Array field(const FieldRequest& request) = 0;

  /// Null if the case has none.
  virtual Particles* particles() = 0;

  /// The names of the fields that a checkpoint must hold: the prognostic fields and the
  /// eddy viscosity, each with one value per cell of this rank's levels.
  [[nodiscard]] virtual std::vector<std::string> state_names() const = 0;

  /// One of them as it is stored, in the run's precision. Adding `state_offset` gives SI values
  /// relative to the ground.
  output::Array state(const std::string& name) { return state_on(name, levels()); }
  virtual output::Array state_on(const std::string& name, Levels some) = 0;
  [[nodiscard]] virtual double state_offset(const std::string& name) const = 0;

  /// Overwrites one of them with `values + offset`, from either precision. Bit for bit when
  /// precision and offset are the run's own. Finish with `resume` or `restart`.
  virtual void set_state(const output::Array& values, double offset) = 0;

  /// Goes on bit for bit from a complete state, given its `time()` and `step_limit()`.
  virtual void resume(double time, double step_limit) = 0;

  /// Starts from the prognostic fields as they stand: projects them and derives the rest.
  virtual void restart(double time) = 0;

  /// Goes back to the case's initial state at time 0.
  virtual void reset() = 0;

  /// The options in force, with defaults filled in.
  [[nodiscard]] virtual LaunchOptions launch_options() const = 0;
  virtual void set_launch_options(const LaunchOptions& options) = 0;

  /// Seconds that `work` takes, by CUDA events or a steady clock.
  virtual double time_of(const std::function<void()>& work) = 0;

  /// Takes one step of length `step` with each kernel timed on its own. A sort of the particles
  /// is shown at its cost per step.
  virtual std::vector<KernelProfile> profile_step(double step) = 0;

  /// Runs one of `profile_step`'s kernels `repeats` times, launched as the options in force say,
  /// and reports one repeat. Only `tracers` changes the flow: each repeat is an Euler step of
  /// length `step` in frozen winds, and `repeats` must be even.
  virtual KernelProfile profile_kernel(const std::string& name, int repeats, double step,
                                       const TracerOptions& tracer_options) = 0;

  /// Bytes of fields and work space on this rank, as allocated.
  [[nodiscard]] virtual std::size_t allocated_bytes() const = 0;
};

/// Refuses, with InputError, what cannot run on `ranks` ranks: too many ranks for the levels, too
/// many cells on a rank, an impossible block. Returns the bytes that the fullest rank needs.
/// Needs no machine::Session.
std::size_t check_run(const Case& setup, const RunOptions& options, int ranks);

/// The flow at time 0. Calls `check_run`, and refuses a grid too large for memory before it
/// allocates. Needs a machine::Session.
std::unique_ptr<Simulation> make_simulation(const Case& setup, const RunOptions& options);

}  // namespace slabflow
