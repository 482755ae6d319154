#include "solver/run/particle_files.hpp"

#include <utility>
#include <vector>

#include "mesh/ranks.hpp"
#include "output/vtk.hpp"
#include "solver/run/failure.hpp"

namespace slabflow {

ParticleSeries::ParticleSeries(output::Series series, Precision precision,
                               const Clock::Reading& start)
    : series_(std::move(series)), precision_(precision) {
  together<std::runtime_error>([&] {
    if (ranks::rank() != 0) return;
    collection_ = std::make_unique<output::Collection>(series_, start.steps, start.time, report);
    series_.remove_if([&](std::int64_t step) { return step > start.steps; });
  });
}

void ParticleSeries::write(std::int64_t step, Simulation& simulation, OutputQueue& queue) {
  const double time = simulation.time();
  const bool in_pieces = ranks::count() > 1;
  std::vector<output::Piece> pieces(ranks::count());
  for (int rank = 0; rank < ranks::count(); ++rank) {
    pieces[rank].path = series_.file(step, ".vtp", in_pieces ? std::optional(rank) : std::nullopt);
  }

  queue.writer().make_room();
  Particles::Points points = simulation.particles()->points(precision_);
  std::size_t bytes = points.positions.count * size_of(points.positions.number);
  for (const auto& array : points.values) bytes += array.count * size_of(array.number);
  queue.writer().submit(
      [=, &queue, path = pieces[ranks::rank()].path] {
        output::write_vtp(path, points.positions, time, points.values);
        queue.unsynced().add(path);
      },
      bytes);

  points.positions.data.reset();
  for (auto& array : points.values) array.data.reset();
  queue.when_all_written([=, this, &queue] {
    const auto path = series_.file(step, in_pieces ? ".pvtp" : ".vtp");
    if (in_pieces) output::write_pvtp(path, points.positions, points.values, pieces);
    collection_->add(time, path);
    queue.unsynced().add(path);
    queue.unsynced().add(series_.collection());
  });
}

void load_particles(const output::CheckpointReader& checkpoint, output::Writer& writer,
                    Simulation& simulation) {
  // A part at a time, since one piece may hold the particles of many ranks.
  constexpr int part_length = 1 << 22;
  Particles& particles = *simulation.particles();
  const Levels own = simulation.levels();
  const auto& bounds = checkpoint.header().piece_levels;
  particles.clear();
  for (int piece = 0; piece < checkpoint.header().pieces(); ++piece) {
    if (bounds[piece] >= own.end || bounds[piece + 1] <= own.begin) continue;
    Particles::State part;
    int first = 0;
    do {
      writer.call([&] {
        for (std::size_t list = 0; list < part.size(); ++list) {
          part[list] =
              checkpoint.list(Particles::state_names[list], piece, {first, first + part_length});
        }
      });
      particles.insert(part);
      first += part_length;
    } while (part[0].count == part_length);
  }
}

}  // namespace slabflow
