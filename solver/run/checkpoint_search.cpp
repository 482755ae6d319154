#include "solver/run/checkpoint_search.hpp"

#include <fmt/format.h>

#include <vector>

#include "mesh/ranks.hpp"
#include "solver/run/failure.hpp"

namespace slabflow {
namespace {

namespace fs = std::filesystem;
using output::CheckpointReader;

/// Collective. Runs `work` on the writer's thread, and throws on all ranks if any finds damage.
template <class Work>
void look_for_damage(output::Writer& writer, const Work& work) {
  std::string damage;
  together<InputError>([&] {
    try {
      writer.call(work);
    } catch (const output::DamagedCheckpoint& error) {
      damage = error.what();
    }
  });
  damage = ranks::first_text(damage);
  if (!damage.empty()) throw output::DamagedCheckpoint(damage);
}

}  // namespace

CheckpointReader open_verified(const fs::path& path, output::Writer& writer) {
  look_for_damage(writer, [&] {
    if (ranks::rank() == 0) CheckpointReader::verify(path, 0);
  });
  std::optional<CheckpointReader> reader;
  look_for_damage(writer, [&] {
    reader.emplace(path);
    for (int piece = 1; piece < reader->header().pieces(); ++piece) {
      if (piece % ranks::count() == ranks::rank()) reader->verify_piece(piece);
    }
  });
  return *reader;
}

std::optional<CheckpointReader> open_newest(const output::RunFolder& folder,
                                            output::Writer& writer) {
  std::vector<double> steps;
  together<InputError>([&] {
    if (ranks::rank() != 0) return;
    const auto numbers = folder.checkpoints().numbers();
    steps.assign(numbers.rbegin(), numbers.rend());
  });
  steps = ranks::join(steps);
  for (const double step : steps) {
    try {
      return open_verified(folder.checkpoints().file(static_cast<std::int64_t>(step), ".nc"),
                           writer);
    } catch (const output::DamagedCheckpoint& error) {
      notify(error.what());
    }
  }
  if (steps.empty()) return std::nullopt;
  throw Agreed<InputError>(fmt::format("{} holds no sound checkpoint", folder.path().string()));
}

void load_fields(const CheckpointReader& checkpoint, std::span<const std::string> names,
                 output::Writer& writer, Simulation& simulation) {
  const Levels levels = simulation.levels();
  for (const auto& name : names) {
    output::Array values;
    double offset = 0;
    together<InputError>([&] {
      writer.call([&] {
        values = checkpoint.field(name, {levels.begin, levels.end});
        offset = checkpoint.offset(name);
      });
    });
    simulation.set_state(values, offset);
  }
}

}  // namespace slabflow
