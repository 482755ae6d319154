#pragma once

#include <cstdint>
#include <memory>

#include "output/checkpoint.hpp"
#include "output/collection.hpp"
#include "output/run_folder.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/output_queue.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {

/// The time series of the particles. Each rank writes those that it holds.
class ParticleSeries {
 public:
  /// Collective. Goes on from the series in the folder, with its entries up to `start`.
  ParticleSeries(output::Series series, Precision precision, const Clock::Reading& start);

  /// Collective. The queue must be drained before this object ends.
  void write(std::int64_t step, Simulation& simulation, OutputQueue& queue);

 private:
  output::Series series_;
  Precision precision_;
  std::unique_ptr<output::Collection> collection_;  ///< on the first rank's writer
};

/// Replaces this rank's particles by those of a checkpoint, whatever number of ranks wrote it.
void load_particles(const output::CheckpointReader& checkpoint, output::Writer& writer,
                    Simulation& simulation);

}  // namespace slabflow
