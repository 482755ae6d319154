#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "output/collection.hpp"
#include "output/lattice.hpp"
#include "output/run_folder.hpp"
#include "solver/case/case.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/output_queue.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {

output::Lattice whole_lattice(const Grid& grid);

/// The layer of cells that holds `position`. On a face, that is the layer after it.
output::Lattice slice_lattice(const Grid& grid, int axis, double position);

/// A time series of whole fields, or of one slice. Each rank writes the part on its own levels.
class FieldSeries {
 public:
  /// Collective. Goes on from the series in the folder, with its entries up to `start`.
  FieldSeries(output::Series series, output::Lattice lattice, Case::Snapshots choice,
              std::string title, const Clock::Reading& start);

  /// Collective. The queue must be drained before this object ends.
  void write(std::int64_t step, Simulation& simulation, OutputQueue& queue);

 private:
  using Arrays = std::vector<output::Array>;

  [[nodiscard]] output::Range levels_on(int rank) const;
  [[nodiscard]] output::Path file_of(std::int64_t step, int rank, std::string_view extension) const;
  [[nodiscard]] output::Array fetch(Simulation& simulation, const std::string& name,
                                    bool on_faces) const;
  [[nodiscard]] Arrays on_own_faces(Simulation& simulation, const Arrays& centred) const;
  void list(std::int64_t step, double time, Arrays arrays, OutputQueue& queue);

  output::Series series_;
  output::Lattice lattice_;
  Case::Snapshots choice_;
  std::string title_;
  std::vector<int> owners_;                         ///< the ranks that hold a part
  std::unique_ptr<output::Collection> collection_;  ///< on the first rank's writer
};

}  // namespace slabflow
