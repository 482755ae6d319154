#pragma once

#include <span>
#include <string>
#include <vector>

#include "output/files.hpp"
#include "output/host_data.hpp"
#include "output/lattice.hpp"

/// The one home of VTK.
namespace slabflow::output {

/// A `.vtr` file of cell data. A slice is a plane through the centres of its cells.
void write_vtr(const Path& path, const Lattice& lattice, double time,
               std::span<const Array> arrays);

/// A `.vtp` file of points, from `positions` with three components.
void write_vtp(const Path& path, const Array& positions, double time,
               std::span<const Array> arrays);

/// One rank's file, in the folder of the file that lists it.
struct Piece {
  Path path;
  Range levels;  ///< not used for points
};

/// The files that join pieces. They read only the names and types of the arrays.
void write_pvtr(const Path& path, const Lattice& lattice, std::span<const Array> arrays,
                std::span<const Piece> pieces);
void write_pvtp(const Path& path, const Array& positions, std::span<const Array> arrays,
                std::span<const Piece> pieces);

/// A `.pvd` file: a time series that is valid at every moment.
class Collection {
 public:
  /// Goes on from the file, if it exists, with its entries up to `time`.
  Collection(Path path, double time);

  void add(double time, const Path& file);

 private:
  void save() const;

  Path path_;
  std::vector<std::string> entries_;
};

}  // namespace slabflow::output
