#include "output/netcdf_fields.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "output/netcdf_file.hpp"

namespace slabflow::output {
namespace {

constexpr std::array axis_names{"x", "y", "z"};
constexpr std::array face_names{"x_face", "y_face", "z_face"};
constexpr std::array velocity_names{"u", "v", "w"};

}  // namespace

Variable centre_axis(const Lattice& lattice, int axis) {
  const auto* name = axis_names.at(axis);
  return {name, fmt::format("{} of cell centres", name), "m", {name}, lattice.centres(axis)};
}

Variable face_axis(int axis, std::vector<double> positions) {
  const auto* name = face_names.at(axis);
  return {name,
          fmt::format("{} of cell faces", axis_names.at(axis)),
          "m",
          {name},
          std::move(positions)};
}

void write_netcdf_fields(const Path& path, const Lattice& lattice, double time,
                         std::span<const Array> arrays, const std::string& title) {
  Draft draft(path);
  NetcdfFile file(draft.path(), NetcdfFile::Mode::create_netcdf4);
  file.add_time_and_title(title, 1);
  for (int axis = 0; axis < 3; ++axis) {
    file.add_axis(centre_axis(lattice, axis));
    file.add_axis(face_axis(axis, lattice.lower_faces(axis)));
  }
  for (const auto& array : arrays) {
    NetcdfFile::Names dimensions{"time"};
    for (const int axis : {2, 1, 0}) {
      const bool on_faces = array.name == velocity_names.at(axis);
      dimensions.emplace_back(on_faces ? face_names.at(axis) : axis_names.at(axis));
    }
    file.add_variable(array.name, array.number, dimensions, array.units);
  }
  file.end_definitions();
  file.write_all("time", &time);
  for (const auto& array : arrays) file.write_all(array.name, array.data.get());
  file.close();
  draft.publish();
}

}  // namespace slabflow::output
