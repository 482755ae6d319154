#include "solver/run/start.hpp"

#include <fmt/format.h>

#include <array>

#include "mesh/ranks.hpp"
#include "solver/run/checkpoint_search.hpp"
#include "solver/run/failure.hpp"
#include "solver/run/particle_files.hpp"
#include "solver/run/resumption.hpp"

namespace slabflow {
namespace {

namespace fs = std::filesystem;

/// The folder of the run whose settings the case is, if it is any run's.
std::optional<fs::path> run_of(const std::string& case_name) {
  const auto file = case_file(case_name);
  if (!file) return std::nullopt;
  std::error_code unreadable;
  for (const auto& path : {fs::absolute(*file), fs::canonical(*file, unreadable)}) {
    if (path.empty()) continue;
    const output::RunFolder beside(path.parent_path());
    if (path.filename() != beside.settings().filename()) continue;
    if (beside.is_marked() || read_outcome(beside.summary()).status) return beside.path();
  }
  return std::nullopt;
}

fs::path choose_folder(const RunRequest& request) {
  fs::path folder;
  together<InputError>([&] {
    folder = request.out.value_or("runs" / fs::path(request.case_name).stem());
    folder = output::RunFolder(folder).path();
    const auto own = request.out ? std::nullopt : run_of(request.case_name);
    if (!own || *own == folder) return;
    if (request.overwrite) {
      refuse(
          "{} belongs to a run, so --overwrite must be told which to replace: add --out {} or "
          "--out {}",
          request.case_name, as_typed(*own), as_typed(folder));
    }
    if (request.resume) folder = *own;
  });
  return folder;
}

/// A canned name, or a path that begins with a dot. It stays true when a whole project is moved.
std::string source_of(const std::string& case_name, const output::RunFolder& folder) {
  const auto file = case_file(case_name);
  if (!file) return case_name;
  std::error_code no_file;  // as with a pipe
  const auto path = fs::canonical(*file, no_file).lexically_relative(folder.path());
  return path.empty() || path.native().starts_with("..") ? path : "." / path;
}

}  // namespace

Start::Start(const RunRequest& request, output::Writer& writer)
    : request_(request), writer_(writer), folder_(choose_folder(request)) {
  together<InputError>([&] {
    if (ranks::rank() != 0) return;
    folder_.check_writable();
    if (folder_.is_marked()) folder_.lock();
    earlier_ = read_outcome(folder_.summary());
  });

  // The checkpoint comes before the case, which may take its start from it.
  Inheritance inheritance;
  if (request.resume) checkpoint_ = open_newest(folder_, writer);
  if (checkpoint_) {
    inheritance.settings = checkpoint_->header().settings;
  } else if (request.from) {
    inheritance.time = branch_.emplace(*request.from, writer).time();
  }
  together<InputError>([&] {
    loaded_ = read_case(request.case_name, request.overrides, inheritance);
    check_run(loaded_.setup, request.options, ranks::count());
    provenance_ = {source_of(request.case_name, folder_), branch_ ? branch_->origin().string() : "",
                   inheritance.time};
    // With its own settings for a case, the run is still that of the case that it began with.
    if (run_of(request.case_name) == folder_.path())
      provenance_.source = earlier_.provenance.source;
    if (checkpoint_) provenance_ = earlier_.provenance;
    if (ranks::rank() == 0) check_folder();
  });
  if (branch_) check_branch();
  if (request.resume) check_resumption();
}

void Start::check_folder() {
  const auto name = folder_.path().string();
  folder_.checkpoints().check_writable();
  for (const auto& frames : frame_series(loaded_.setup, folder_)) frames.series.check_writable();
  const auto files = folder_.run_files();
  was_empty_ = files.empty();
  if (was_empty_) return;
  if (!folder_.is_marked()) {
    refuse("a run in {} would replace {}, which slabflow did not write there. Choose another --out",
           name, files.back().filename().string());
  }
  if (request_.overwrite) {
    check_replacement();
  } else if (!request_.resume) {
    refuse(
        "{} already holds a run. Continue it with --resume, replace it with --overwrite, or "
        "choose another --out",
        name);
  }
}

void Start::check_replacement() const {
  for (const auto& series : folder_.all_series()) {
    if (!series.files_from(0).empty()) series.check_writable();
  }
  // Cases of the same name share a default folder. One that has gone was merely moved.
  const std::string& before = earlier_.provenance.source;
  if (request_.out || before.empty() || before == provenance_.source) return;
  const auto file = (folder_.path() / before).lexically_normal();
  const bool canned = !case_file(before);
  if (!canned && !fs::exists(file)) return;
  refuse("the run in {} is of another case, {}. To replace it all the same, add --out {}",
         folder_.path().string(), canned ? "the canned " + before : as_typed(file),
         as_typed(folder_.path()));
}

void Start::check_branch() const {
  together<InputError>([&] {
    std::error_code absent;
    if (fs::equivalent(fs::canonical(branch_->checkpoint().path()).parent_path(),
                       folder_.checkpoints().folder(), absent)) {
      refuse(
          "a new run in {} would remove the checkpoint that it starts from. Choose another --out",
          folder_.path().string());
    }
  });
  branch_->check(loaded_);
}

void Start::check_resumption() {
  std::array done{0.0};
  together<InputError>([&] {
    if (ranks::rank() != 0) return;
    writer_.call([&] {
      const Resumption resumption{request_, loaded_, folder_, earlier_};
      if (!checkpoint_) {
        resumption.check_without_checkpoint(provenance_.from);
        notify(fmt::format("{} holds no checkpoint yet: starting at time {:.10g}",
                           folder_.path().string(), loaded_.setup.time.start));
        return;
      }
      resumption.check(*checkpoint_);
      done[0] = resumption.is_done(*checkpoint_) ? 1 : 0;
      repeats_later_output_ = resumption.repeats_later_output(*checkpoint_);
    });
  });
  ranks::max(done);
  done_ = done[0] > 0;
}

std::optional<Clock::Reading> Start::resumed() const {
  return checkpoint_.transform(reading_of);
}

void Start::load(Simulation& simulation) const {
  if (branch_) {
    branch_->load(loaded_.setup, writer_, simulation);
    branch_->announce(loaded_.setup, writer_);
  } else if (checkpoint_) {
    load_fields(*checkpoint_, simulation.state_names(), writer_, simulation);
    if (simulation.particles() != nullptr) {
      together<InputError>([&] { load_particles(*checkpoint_, writer_, simulation); });
    }
    simulation.resume(checkpoint_->header().time, checkpoint_->header().step_limit);
  }
}

LaterOutput Start::take_folder() {
  together<InputError>([&] {
    if (ranks::rank() != 0) return;
    folder_.lock();
    if (was_empty_ && !request_.overwrite && !folder_.run_files().empty()) {
      refuse("another run has just written to {}", folder_.path().string());
    }
  });
  LaterOutput later(folder_);
  together<std::runtime_error>([&] {
    folder_.hold();
    if (ranks::rank() != 0) return;
    folder_.mark_linked_folders();
    if (request_.resume) later.set_aside(loaded_.setup, resumed(), repeats_later_output_, writer_);
    if (!checkpoint_) folder_.clear();
  });
  return later;
}

}  // namespace slabflow
