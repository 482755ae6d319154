#include "solver/run/field_series.hpp"

#include <algorithm>
#include <utility>

#include "mesh/ranks.hpp"
#include "output/netcdf_fields.hpp"
#include "output/vtk.hpp"
#include "solver/run/failure.hpp"

namespace slabflow {
namespace {

std::vector<double> even_faces(int cells, double length) {
  std::vector<double> faces(cells + 1, length);
  for (int n = 0; n < cells; ++n) faces[n] = length * n / cells;
  return faces;
}

std::size_t bytes_of(const std::vector<output::Array>& arrays) {
  std::size_t bytes = 0;
  for (const auto& array : arrays) bytes += array.count * size_of(array.number);
  return bytes;
}

}  // namespace

output::Lattice whole_lattice(const Grid& grid) {
  return {{even_faces(grid.nx, grid.length_x), even_faces(grid.ny, grid.length_y), grid.z_faces},
          {{{0, grid.nx}, {0, grid.ny}, {0, grid.nz}}},
          std::nullopt};
}

output::Lattice slice_lattice(const Grid& grid, int axis, double position) {
  auto lattice = whole_lattice(grid);
  const auto& faces = lattice.faces.at(axis);
  const auto inner = faces.begin() + 1;
  const auto cell = static_cast<int>(std::upper_bound(inner, faces.end() - 1, position) - inner);
  lattice.cells.at(axis) = {cell, cell + 1};
  lattice.normal = axis;
  return lattice;
}

FieldSeries::FieldSeries(output::Series series, output::Lattice lattice, Case::Snapshots choice,
                         std::string title, const Clock::Reading& start)
    : series_(std::move(series)),
      lattice_(std::move(lattice)),
      choice_(std::move(choice)),
      title_(std::move(title)) {
  for (int rank = 0; rank < ranks::count(); ++rank) {
    if (levels_on(rank).count() > 0) owners_.push_back(rank);
  }
  together<std::runtime_error>([&] {
    if (ranks::rank() != 0) return;
    collection_ = std::make_unique<output::Collection>(series_, start.steps, start.time, report);
    series_.remove_if([&](std::int64_t step) { return step > start.steps; });
  });
}

output::Range FieldSeries::levels_on(int rank) const {
  const auto levels = static_cast<int>(lattice_.faces[2].size()) - 1;
  const auto own = share_of(levels, rank, ranks::count());
  return {std::clamp(lattice_.cells[2].begin, own.begin, own.end),
          std::clamp(lattice_.cells[2].end, own.begin, own.end)};
}

output::Path FieldSeries::file_of(std::int64_t step, int rank, std::string_view extension) const {
  return series_.file(step, extension, owners_.size() > 1 ? std::optional(rank) : std::nullopt);
}

output::Array FieldSeries::fetch(Simulation& simulation, const std::string& name,
                                 bool on_faces) const {
  const auto levels = [](output::Range range) { return Levels{range.begin, range.end}; };
  const Region region{levels(lattice_.cells[0]), levels(lattice_.cells[1]),
                      levels(levels_on(ranks::rank()))};
  return simulation.field({name, region, choice_.precision, on_faces});
}

/// The same variables, with the wind's components in place of `velocity`, each on its own faces.
FieldSeries::Arrays FieldSeries::on_own_faces(Simulation& simulation, const Arrays& centred) const {
  const auto chosen = [&](std::string_view name) {
    return std::ranges::find(choice_.variables, name) != choice_.variables.end();
  };
  Arrays arrays;
  for (const char* name : {"u", "v", "w"}) {
    if (chosen(name) || chosen("velocity")) arrays.push_back(fetch(simulation, name, true));
  }
  for (const auto& array : centred) {
    const bool replaced =
        std::ranges::find(arrays, array.name, &output::Array::name) != arrays.end();
    if (!replaced && array.name != "velocity") arrays.push_back(array);
  }
  return arrays;
}

void FieldSeries::write(std::int64_t step, Simulation& simulation, OutputQueue& queue) {
  const double time = simulation.time();
  const auto own = lattice_.with_levels(levels_on(ranks::rank()));
  const auto submit = [&](const Arrays& arrays, std::string_view extension, auto write_file) {
    if (own.cells[2].count() == 0) return;
    queue.writer().submit(
        [=, &queue, path = file_of(step, ranks::rank(), extension)] {
          write_file(path, own, time, arrays);
          queue.unsynced().add(path);
        },
        bytes_of(arrays));
  };

  queue.writer().make_room();
  Arrays arrays;
  for (const auto& name : choice_.variables) arrays.push_back(fetch(simulation, name, false));
  submit(arrays, ".vtr", output::write_vtr);
  if (choice_.netcdf) {
    queue.writer().make_room();
    submit(on_own_faces(simulation, arrays), ".nc",
           [this](const auto&... piece) { output::write_netcdf_fields(piece..., title_); });
  }
  list(step, time, std::move(arrays), queue);
}

void FieldSeries::list(std::int64_t step, double time, Arrays arrays, OutputQueue& queue) {
  for (auto& array : arrays) array.data.reset();
  std::vector<output::Piece> pieces;
  pieces.reserve(owners_.size());
  for (const int rank : owners_) pieces.push_back({file_of(step, rank, ".vtr"), levels_on(rank)});
  const auto path = series_.file(step, pieces.size() > 1 ? ".pvtr" : ".vtr");
  queue.when_all_written([=, this, &queue] {
    if (pieces.size() > 1) output::write_pvtr(path, lattice_, arrays, pieces);
    collection_->add(time, path);
    queue.unsynced().add(path);
    queue.unsynced().add(series_.collection());
  });
}

}  // namespace slabflow
