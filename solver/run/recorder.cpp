#include "solver/run/recorder.hpp"

#include <fmt/format.h>

#include <memory>
#include <numbers>
#include <utility>

#include "mesh/ranks.hpp"
#include "output/checkpoint.hpp"
#include "output/netcdf_fields.hpp"
#include "solver/run/failure.hpp"

namespace slabflow {
namespace {

output::Variable wavenumber_axis(char direction, int cells, double length) {
  const auto name = fmt::format("wavenumber_{}", direction);
  output::Variable axis{name, fmt::format("wavenumber along {}", direction), "rad m-1", {name}, {}};
  for (int m = 0; m <= cells / 2; ++m) axis.values.push_back(2 * std::numbers::pi * m / length);
  return axis;
}

std::vector<output::Variable> statistics_axes(const Case& setup) {
  const Grid& grid = setup.grid;
  std::vector axes{output::centre_axis(whole_lattice(grid), 2), output::face_axis(2, grid.z_faces)};
  if (setup.output.statistics->spectra) {
    axes.push_back(wavenumber_axis('x', grid.nx, grid.length_x));
    axes.push_back(wavenumber_axis('y', grid.ny, grid.length_y));
  }
  return axes;
}

std::vector<std::int64_t> piece_levels(int levels) {
  std::vector<std::int64_t> bounds{0};
  for (int rank = 0; rank < ranks::count(); ++rank) {
    bounds.push_back(share_of(levels, rank, ranks::count()).end);
  }
  return bounds;
}

}  // namespace

Recorder::Recorder(const LoadedCase& loaded, const output::RunFolder& folder,
                   Simulation& simulation, OutputQueue& queue,
                   const std::optional<Clock::Reading>& resumed)
    : loaded_(loaded), folder_(folder), simulation_(simulation), queue_(queue) {
  const Case& setup = loaded.setup;
  const auto start = resumed.value_or(Clock::Reading{});
  if (resumed) checkpoint_step_ = resumed->steps;

  together<std::runtime_error>([&] {
    if (ranks::rank() != 0) return;
    // Later checkpoints go first: they promise output that is about to be removed.
    folder.checkpoints().remove_if([&](std::int64_t step) { return step > checkpoint_step_; });
    if (!setup.output.statistics) return;
    queue.writer().call([&] {
      statistics_.emplace(folder.statistics(), start.time, setup.title, statistics_axes(setup));
    });
  });
  if (const auto& fields = setup.output.fields) {
    fields_.emplace(folder.fields(), whole_lattice(setup.grid), *fields, setup.title, start);
    if (setup.particles) particles_.emplace(folder.particles(), fields->precision, start);
  }
  if (const auto& slices = setup.output.slices) {
    for (int axis = 0; const auto& positions : slices->positions) {
      for (const double position : positions) {
        slices_.emplace_back(folder.slice(axis, position),
                             slice_lattice(setup.grid, axis, position), *slices, setup.title,
                             start);
      }
      ++axis;
    }
  }
}

Recorder::~Recorder() {
  queue_.writer().drain();
}

void Recorder::write(Clock::Due due, const Clock::Reading& reading) {
  if (due[Clock::statistics]) write_statistics();
  if (due[Clock::slices]) {
    for (auto& slice : slices_) slice.write(reading.steps, simulation_, queue_);
  }
  if (due[Clock::fields]) fields_->write(reading.steps, simulation_, queue_);
  if (due[Clock::fields] && particles_) particles_->write(reading.steps, simulation_, queue_);
  // Last, so that a resumed run finds this time's output written.
  if (due[Clock::checkpoint]) write_checkpoint(reading);
}

void Recorder::write_statistics() {
  auto record = simulation_.statistics();
  if (ranks::rank() != 0) return;
  std::size_t bytes = 0;
  for (const auto& variable : record) bytes += variable.values.size() * sizeof(double);
  queue_.writer().submit(
      [this, time = simulation_.time(), record = std::move(record)] {
        statistics_->append(time, record);
        queue_.unsynced().add(folder_.statistics());
      },
      bytes);
}

void Recorder::write_checkpoint(const Clock::Reading& reading) {
  if (reading.steps == checkpoint_step_) return;
  const Grid& grid = loaded_.setup.grid;
  const output::CheckpointHeader header{
      loaded_.settings,         reading.steps,        reading.time, simulation_.step_limit(),
      reading.last_output_time, piece_levels(grid.nz)};
  const int rank = ranks::rank();
  auto& writer = queue_.writer();
  const auto piece = std::make_shared<std::optional<output::CheckpointWriter>>();
  writer.submit([=, this, &grid] {
    piece->emplace(folder_.checkpoints().file(header.steps, ".nc"), rank, header,
                   whole_lattice(grid));
  });
  for (const auto& name : simulation_.state_names()) {
    writer.make_room();
    const auto array = simulation_.state(name);
    const double offset = simulation_.state_offset(name);
    writer.submit([=] { (*piece)->add_field(array, offset); }, array.count * size_of(array.number));
  }
  if (Particles* particles = simulation_.particles()) {
    writer.make_room();
    for (const auto& list : particles->state()) {
      writer.submit([=] { (*piece)->add_list(list); }, list.count * size_of(list.number));
    }
  }
  writer.submit([=, this] {
    (*piece)->finish();
    if (rank == 0) return;
    queue_.unsynced().sync();
    (*piece)->publish();
  });
  const auto previous = std::exchange(checkpoint_step_, reading.steps);
  queue_.when_all_written([=, this] {
    queue_.unsynced().add(folder_.settings());
    queue_.unsynced().sync();
    (*piece)->publish();
    folder_.checkpoints().remove_if([&](std::int64_t step) { return step < previous; });
  });
}

}  // namespace slabflow
