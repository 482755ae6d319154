#include "solver/run/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numbers>
#include <utility>

#include "mesh/ranks.hpp"
#include "output/checkpoint.hpp"
#include "output/netcdf_fields.hpp"
#include "output/superseded.hpp"
#include "solver/run/failure.hpp"
#include "solver/run/summary.hpp"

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
                   const std::optional<Clock::Reading>& resumed, LaterOutput& later)
    : loaded_(loaded), folder_(folder), simulation_(simulation), queue_(queue), later_(later) {
  const Case& setup = loaded.setup;
  const auto start = resumed.value_or(Clock(setup).reading());
  if (resumed) checkpoint_step_ = resumed->steps;

  together<std::runtime_error>([&] {
    if (ranks::rank() != 0) return;
    // Only drafts are left of any later checkpoint.
    folder.checkpoints().remove_if([&](std::int64_t step) { return step > checkpoint_step_; });
    if (!setup.output.statistics) return;
    queue.writer().call([&] {
      statistics_.emplace(folder.statistics(), start.time, setup.title, statistics_axes(setup),
                          [this] { set_foreign_statistics_aside(); });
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

void Recorder::write(Clock::Due due, const Clock::Reading& reading, bool at_end) {
  if (due[Clock::statistics]) write_statistics();
  if (due[Clock::slices]) {
    for (auto& slice : slices_) slice.write(reading.steps, simulation_, queue_);
  }
  if (due[Clock::fields]) write_fields(reading.steps, at_end);
  later_.count_as_written(due);
  // Last, so that a resumed run finds this time's output written.
  if (due[Clock::checkpoint]) write_checkpoint(reading, /*durable=*/true, at_end);
}

void Recorder::write_fields(std::int64_t step, bool at_end) {
  // No step is left for the writing to hide behind. NetCDF, though, must stay on one thread.
  const bool beside_checkpoint = at_end && !loaded_.setup.output.fields->netcdf;
  if (beside_checkpoint) queue_.finish();
  OutputQueue& queue = beside_checkpoint ? last_fields_.emplace() : queue_;
  fields_->write(step, simulation_, queue);
  if (particles_) particles_->write(step, simulation_, queue);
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

void Recorder::set_foreign_statistics_aside() const {
  const auto path = folder_.statistics();
  auto message =
      fmt::format("{} was moved or changed under the run, and is restored in full", as_typed(path));
  if (!is_empty(path)) {
    output::Superseded aside(folder_);
    aside.move_in(path);
    message += ". What stood in its place is in " + as_typed(*aside.folders().begin());
  }
  report(message);
}

void Recorder::write_last_checkpoint(const Clock::Reading& reading, bool interrupted) {
  // A run that asked for none, and has none for this one to replace, need not wait for the disk.
  const bool durable = interrupted || has_checkpoint() || loaded_.setup.output.checkpoint_every;
  if (durable || !loaded_.output_off) write_checkpoint(reading, durable, /*is_last=*/true);
}

void Recorder::write_checkpoint(const Clock::Reading& reading, bool durable, bool is_last) {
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
  const Levels own = simulation_.levels();
  constexpr std::int64_t cells_at_a_time = 1 << 22;
  const int height =
      static_cast<int>(std::max<std::int64_t>(cells_at_a_time / grid.cells_per_level(), 1));
  for (const auto& name : simulation_.state_names()) {
    const double offset = simulation_.state_offset(name);
    for (int k = own.begin; k < own.end; k += height) {
      writer.make_room();
      const auto array = simulation_.state_on(name, {k, std::min(k + height, own.end)});
      // With no step to get back to, two buffers in turn are quicker than pinning more.
      if (is_last) writer.drain();
      writer.submit([=] { (*piece)->add_field(array, offset, k - own.begin); },
                    array.count * size_of(array.number));
    }
  }
  if (Particles* particles = simulation_.particles()) {
    writer.make_room();
    for (const auto& list : particles->state()) {
      writer.submit([=] { (*piece)->add_list(list); }, list.count * size_of(list.number));
    }
  }
  writer.submit([=, this] {
    if (statistics_) (*piece)->add_statistics(statistics_->mark());
    (*piece)->finish();
    if (durable) (*piece)->sync();
    if (rank == 0) return;
    if (durable) queue_.unsynced().sync();
    (*piece)->publish();
  });
  if (last_fields_) finish_last_fields(durable);
  const auto previous = std::exchange(checkpoint_step_, reading.steps);
  queue_.when_all_written([=, this, caught_up = later_.is_written_again()] {
    if (statistics_) statistics_->keep();
    if (durable) queue_.unsynced().sync();
    (*piece)->publish();
    if (previous >= 0) drop_checkpoints_before(previous);
    if (caught_up) later_.discard();
  });
}

void Recorder::finish_last_fields(bool durable) {
  last_fields_->finish();
  if (!durable) return;
  last_fields_->writer().submit([this] { last_fields_->unsynced().sync(); });
  last_fields_->finish();
}

void Recorder::drop_checkpoints_before(std::int64_t step) const {
  const auto kept = folder_.checkpoints().file(step, ".nc");
  if (!exists(kept)) {
    report(fmt::format("{} was moved or removed under the run", as_typed(kept)));
    return;
  }
  folder_.checkpoints().remove_if([&](std::int64_t older) { return older < step; });
}

void Recorder::finish() {
  queue_.writer().submit([this] {
    if (statistics_) statistics_->keep_every_byte();
  });
  queue_.finish();
  report_altered_files();
}

void Recorder::report_altered_files() {
  const auto files = queue_.writer().call([&] { return queue_.unsynced().altered(); });
  std::array count{static_cast<double>(files.size())};
  ranks::sum(count);
  const auto first = ranks::first_text(files.empty() ? "" : as_typed(files.front()));
  if (first.empty()) return;
  notify(count[0] == 1
             ? fmt::format("{} was moved or changed after the run wrote it", first)
             : fmt::format("{} and {} more files were moved or changed after the run wrote them",
                           first, count[0] - 1));
}

}  // namespace slabflow
