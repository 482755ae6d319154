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

/// Text for an attribute of an XML element.
std::string xml_escaped(const std::string& text);

/// An entry of a `.pvd` file.
struct Frame {
  double time;
  Path file;  ///< relative to the `.pvd` file
};

/// The entries of a `.pvd` file: none if it is missing or is not valid.
std::vector<Frame> read_pvd(const Path& path);

/// The time that a file written above holds, or that its pieces hold.
double time_of(const Path& path);

}  // namespace slabflow::output
