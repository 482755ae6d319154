#include "solver/run/start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <vector>

#include "mesh/ranks.hpp"
#include "output/netcdf_file.hpp"
#include "solver/run/failure.hpp"
#include "solver/run/flag_values.hpp"
#include "solver/run/particle_files.hpp"
#include "solver/run/summary.hpp"

namespace slabflow {
namespace {

namespace fs = std::filesystem;
using output::CheckpointReader;

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw InputError(fmt::format(format, std::forward<Arguments>(arguments)...));
}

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

/// Collective. The ranks share the work of checking the pieces.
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

/// Collective. The newest sound checkpoint of a run, or nothing if it has none at all.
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

std::string text_of(const fs::path& path) {
  std::ifstream stream(path);
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace

Start::Start(const RunRequest& request, const LoadedCase& loaded, output::RunFolder& folder,
             output::Writer& writer)
    : request_(request), loaded_(loaded), folder_(folder), writer_(writer) {
  together<InputError>([&] {
    if (request.from) origin_ = fs::weakly_canonical(fs::absolute(*request.from));
    if (ranks::rank() == 0) inspect_folder();
  });
  if (request.resume) checkpoint_ = open_newest(folder, writer);
  if (checkpoint_) {
    const auto& header = checkpoint_->header();
    resumed_ = {header.steps, header.time, header.last_output_time};
    together<InputError>([&] {
      if (ranks::rank() != 0) return;
      writer.call([&] { check_resumable(); });
      origin_ = read_outcome(folder.summary()).origin;
    });
    return;
  }
  if (request.from) open_origin();
  if (request.resume) {
    together<InputError>([&] {
      if (ranks::rank() == 0) check_nothing_is_lost_by_starting_again();
    });
    notify(fmt::format("{} holds no checkpoint yet: starting at time 0", folder.path().string()));
  }
}

void Start::inspect_folder() {
  const auto name = folder_.path().string();
  folder_.check_writable();
  const bool marked = folder_.is_marked();
  if (marked) folder_.lock();
  const auto files = folder_.run_files();
  was_empty_ = files.empty();
  if (was_empty_) return;
  if (!marked) {
    refuse("a run in {} would replace {}, which slabflow did not write there. Choose another --out",
           name, files.back().filename().string());
  }
  if (!request_.resume && !request_.overwrite) {
    refuse(
        "{} already holds a run. Continue it with --resume, replace it with --overwrite, or "
        "choose another --out",
        name);
  }
}

/// A run killed before its first checkpoint may start again, as it will write the same files.
void Start::check_nothing_is_lost_by_starting_again() const {
  const bool holds_results = std::ranges::any_of(folder_.run_files(), [&](const fs::path& file) {
    return file != folder_.summary() && file.extension() != output::draft_suffix;
  });
  if (!holds_results) return;
  const auto name = folder_.path().string();
  const auto earlier = read_outcome(folder_.summary());
  if (!earlier.broke_off || !loaded_.setup.output.checkpoint_every ||
      text_of(folder_.settings()) != loaded_.settings) {
    refuse("{} holds no checkpoint to resume from. Start again with --overwrite", name);
  }
  if (earlier.origin != origin_) {
    refuse("the run in {} ended before its first checkpoint. To start it again, give {}", name,
           earlier.origin.empty() ? "no --from" : "--from " + earlier.origin + " as well");
  }
}

void Start::refuse_differences(std::string_view prefix, std::string_view advice) const {
  auto lines = differences(checkpoint_->header().settings, loaded_.settings);
  std::erase_if(lines, [&](const std::string& line) { return !line.starts_with(prefix); });
  if (lines.empty()) return;
  refuse("the case differs from that of {}:\n  {}\n{}", checkpoint_->path().string(),
         fmt::join(lines, "\n  "), advice);
}

void Start::check_resumable() const {
  const Case& setup = loaded_.setup;
  refuse_differences("", fmt::format("Resume with {} as the case, or start a new run from this "
                                     "flow with --from",
                                     folder_.settings().string()));
  const auto name = checkpoint_->path().string();
  const bool single = checkpoint_->number(setup.fields.front().name) == output::Number::float32;
  const auto precision = single ? Precision::float32 : Precision::float64;
  if (precision != request_.options.precision) {
    refuse(
        "{0} was written in {1} precision. Resume with --precision {1}, or start a new run "
        "from it with --from",
        name, flag_text(precision));
  }
  if (Clock(setup, *resumed_).past_the_end()) {
    refuse("{} is at time {}, past time.end = {}", name, resumed_->time, setup.time.end);
  }
  if (request_.steps && *request_.steps < resumed_->steps) {
    refuse("{} is at step {}, past --steps {}, which counts from the start of the run", name,
           resumed_->steps, *request_.steps);
  }
  if (setup.output.statistics && fs::exists(folder_.statistics())) {
    const output::NetcdfFile file(folder_.statistics(), output::NetcdfFile::Mode::read);
    if (const bool had = file.has("wavenumber_x"); had != setup.output.statistics->spectra) {
      refuse("{} was begun with output.statistics.spectra = {}. Keep that, or move the file away",
             folder_.statistics().string(), had);
    }
  }
}

void Start::open_origin() {
  const fs::path path = origin_;
  bool is_folder = false;
  together<InputError>([&] {
    if (!fs::exists(path)) refuse("--from {}: no such file or folder", request_.from->string());
    is_folder = fs::is_directory(path);
    const auto own_checkpoints = fs::weakly_canonical(folder_.checkpoints().folder());
    if (path == folder_.path() || path.parent_path() == own_checkpoints) {
      refuse(
          "a new run in {} would remove the checkpoint that it starts from. Choose another --out",
          folder_.path().string());
    }
  });
  try {
    checkpoint_ =
        is_folder ? open_newest(output::RunFolder(path), writer_) : open_verified(path, writer_);
  } catch (const output::DamagedCheckpoint& error) {
    throw Agreed<InputError>(error.what());
  }
  together<InputError>([&] {
    if (!checkpoint_) refuse("--from {}: not a run folder with a checkpoint", origin_);
    refuse_differences("grid.", "--from needs the same grid");
  });
}

void Start::load(Simulation& simulation) const {
  if (!checkpoint_) return;
  std::vector<std::string> names;
  if (resumed_) {
    names = simulation.state_names();
  } else {
    together<InputError>([&] {
      for (const auto& field : loaded_.setup.fields) {
        if (writer_.call([&] { return checkpoint_->has(field.name); })) {
          names.push_back(field.name);
        } else {
          notify(fmt::format("the checkpoint has no {}: it starts as the case says", field.name));
        }
      }
    });
  }
  const Levels levels = simulation.levels();
  for (const auto& name : names) {
    output::Array values;
    double offset = 0;
    together<InputError>([&] {
      writer_.call([&] {
        values = checkpoint_->field(name, {levels.begin, levels.end});
        offset = checkpoint_->offset(name);
      });
    });
    simulation.set_state(values, offset);
  }
  if (resumed_) {
    if (simulation.particles() != nullptr) {
      together<InputError>([&] { load_particles(*checkpoint_, writer_, simulation); });
    }
    simulation.resume(resumed_->time, checkpoint_->header().step_limit);
  } else {
    simulation.restart(0);
  }
}

void Start::take_folder() const {
  together<InputError>([&] {
    if (ranks::rank() != 0) return;
    folder_.lock();
    if (was_empty_ && !request_.overwrite && !folder_.run_files().empty()) {
      refuse("another run has just written to {}", folder_.path().string());
    }
  });
  together<std::runtime_error>([&] {
    if (ranks::rank() == 0 && !resumed_) folder_.clear();
  });
}

}  // namespace slabflow
