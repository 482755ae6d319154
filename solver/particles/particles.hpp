#pragma once

#include <array>
#include <vector>

#include "kernels/particles/options.hpp"
#include "output/host_data.hpp"
#include "solver/case/case.hpp"

namespace slabflow {

/// The particles of a simulation, as its user sees them. All lists are in the order of the ids, and
/// hold this rank's particles only. Nothing here waits for another rank.
class Particles {
 public:
  struct Points {
    output::Array positions;            ///< on the grid, so in the moving frame if there is one
    std::vector<output::Array> values;  ///< `id`, then the case's samples
  };

  /// What a checkpoint must hold: lists of 64-bit integers, which docs/particles.md explains.
  static constexpr std::array state_names{"particle_id", "particle_x", "particle_y", "particle_z",
                                          "particle_laps"};
  using State = std::array<output::Array, state_names.size()>;

  Particles() = default;
  virtual ~Particles() = default;
  Particles(const Particles&) = delete;
  Particles& operator=(const Particles&) = delete;

  /// Those whose id is a multiple of the case's stride.
  virtual Points points(Precision precision) = 0;

  virtual State state() = 0;

  /// To go on from a checkpoint: `clear`, `insert` any parts of its state that together hold this
  /// rank's particles, then `Simulation::resume`. Other ranks' particles are passed over.
  virtual void clear() = 0;
  virtual void insert(const State& part) = 0;

  /// Puts every particle where the case starts it.
  virtual void reset() = 0;

  [[nodiscard]] virtual ParticleOptions options() const = 0;
  virtual void set_options(const ParticleOptions& options) = 0;
};

/// The bytes that the case's particles need on the fullest of `ranks` ranks when they are released.
/// Refuses, with InputError, more than a rank can hold.
double check_particles(const Case& setup, Precision precision, const ParticleOptions& options,
                       int ranks);

}  // namespace slabflow
