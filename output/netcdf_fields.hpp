#pragma once

#include <span>
#include <string>
#include <vector>

#include "output/files.hpp"
#include "output/host_data.hpp"
#include "output/lattice.hpp"

namespace slabflow::output {

/// The coordinate `x`, `y` or `z` of the lattice's cell centres.
Variable centre_axis(const Lattice& lattice, int axis);

/// The coordinate `x_face`, `y_face` or `z_face`.
Variable face_axis(int axis, std::vector<double> positions);

/// A NetCDF-4 file of fields at one time. `u`, `v` and `w` lie on each cell's lower face.
void write_netcdf_fields(const Path& path, const Lattice& lattice, double time,
                         std::span<const Array> arrays, const std::string& title);

}  // namespace slabflow::output
