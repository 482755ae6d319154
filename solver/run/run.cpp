#include "solver/run/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <tuple>
#include <utility>

#include "mesh/machine.hpp"
#include "mesh/ranks.hpp"
#include "output/run_folder.hpp"
#include "output/statistics_file.hpp"
#include "solver/case/notes.hpp"
#include "solver/run/branch.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/failure.hpp"
#include "solver/run/output_queue.hpp"
#include "solver/run/progress.hpp"
#include "solver/run/recorder.hpp"
#include "solver/run/start.hpp"
#include "solver/run/step_times.hpp"
#include "solver/run/stop.hpp"
#include "solver/run/summary.hpp"
#include "solver/validation/validation.hpp"

namespace slabflow {
namespace {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

bool on_terminal() {
  // Open MPI gives each rank a pseudo-terminal as its standard output, also in a batch job.
  return ::isatty(STDOUT_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0;
}

void print_notes(const Case& setup, bool from_checkpoint) {
  together<InputError>([&] {
    for (const auto& note : notes_on(setup, from_checkpoint)) notify("note: " + note);
  });
}

/// All that is settled before the first step.
struct RunSetup {
  const RunRequest& request;
  const LoadedCase& loaded;
  const output::RunFolder& folder;
  const Start& start;
  LaterOutput& later;
  const Stopwatch& wall;
};

/// The loop over steps, with the account that it keeps.
class Run {
 public:
  Run(const RunSetup& plan, Simulation& simulation, OutputQueue& queue);

  /// Throws no InputError, as files are written by now.
  void carry_out();

 private:
  void begin();
  void loop();
  Clock::Due step();
  [[nodiscard]] Stop wished_stop() const;
  void conclude();
  void validate();
  void record_failure(const std::exception& error);
  void write_summary();
  void write_missing_companions() const;
  void mention_later_output() const;

  RunSetup plan_;
  Simulation& simulation_;
  OutputQueue& queue_;
  Clock clock_;
  Progress progress_;
  StepTimes step_times_;
  std::array<double, 3> traffic_{};
  Summary summary_;
  std::optional<Recorder> recorder_;
};

Run::Run(const RunSetup& plan, Simulation& simulation, OutputQueue& queue)
    : plan_(plan),
      simulation_(simulation),
      queue_(queue),
      clock_(plan.loaded.setup, plan.start.resumed().value_or(Clock(plan.loaded.setup).reading())),
      progress_({plan.loaded.setup.time.end, plan.request.steps, plan.request.wall_limit,
                 plan.loaded.setup.time.start},
                clock_.reading(), plan.wall.seconds(), on_terminal()) {
  const Grid& grid = plan.loaded.setup.grid;
  std::array bytes{static_cast<double>(simulation.allocated_bytes())};
  ranks::sum(bytes);
  summary_.case_name = plan.loaded.name;
  summary_.title = plan.loaded.setup.title;
  summary_.provenance = plan.start.provenance();
  summary_.cells = {grid.nx, grid.ny, grid.nz};
  summary_.options = {plan.request.options.precision, simulation.launch_options(),
                      plan.request.options.particles};
  summary_.has_particles = plan.loaded.setup.particles.has_value();
  summary_.device = machine::name();
  summary_.ranks = ranks::count();
  summary_.first_step = clock_.reading().steps;
  summary_.startup_seconds = plan.wall.seconds();
  summary_.bytes_per_cell = bytes[0] / static_cast<double>(grid.cells());
}

void Run::carry_out() {
  try {
    begin();
    loop();
    conclude();
  } catch (const InputError& error) {
    record_failure(error);
    throw std::runtime_error(error.what());
  } catch (const std::exception& error) {
    record_failure(error);
    throw;
  }
}

void Run::begin() {
  show(opening_words(summary_, plan_.folder));
  const auto& resumed = plan_.start.resumed();
  if (resumed) show(fmt::format("Resuming at step {}, time {}\n", resumed->steps, resumed->time));
  if (const auto folders = plan_.later.whereabouts(); !folders.empty()) {
    show(fmt::format("Later output waits in {} until it is written again\n", folders));
  }
  together<std::runtime_error>([&] {
    if (ranks::rank() != 0) return;
    write_summary();
    output::write_text(plan_.folder.settings(), plan_.loaded.settings);
    write_missing_companions();
    queue_.writer().call([&] { queue_.unsynced().add(plan_.folder.settings()); });
  });
  recorder_.emplace(plan_.loaded, plan_.folder, simulation_, queue_, resumed, plan_.later);
  if (!resumed) recorder_->write(clock_.scheduled().reset(Clock::checkpoint), clock_.reading());
}

/// Those that are there stay, as their user may have changed them.
void Run::write_missing_companions() const {
  const auto& folder = plan_.folder;
  if (!exists(folder.settings())) output::write_text(folder.settings(), plan_.loaded.settings);
  if (!exists(folder.view())) output::write_text(folder.view(), output::view_script());
}

void Run::mention_later_output() const {
  const auto folders = plan_.later.whereabouts();
  if (!folders.empty()) notify("output that was not written again is kept in " + folders);
}

void Run::loop() {
  while ((summary_.stop = queue_.agree(wished_stop())) == Stop::none && !clock_.finished()) {
    const auto due = step();
    if (due.any()) recorder_->write(due, clock_.reading(), clock_.finished());
  }
  const bool interrupted = !clock_.finished() && summary_.stop != Stop::steps;
  recorder_->write_last_checkpoint(clock_.reading(), interrupted);
  show(progress_.wipe());
  recorder_->finish();
}

Clock::Due Run::step() {
  const auto next = clock_.next_step(simulation_.step_limit());
  const auto sent_before = ranks::traffic();
  const double before = plan_.wall.seconds();
  simulation_.advance(next.length, next.arrival);
  const double after = plan_.wall.seconds();
  const auto sent = ranks::traffic();

  step_times_.add(after - before);
  traffic_[0] += static_cast<double>(sent.bytes - sent_before.bytes);
  traffic_[1] += static_cast<double>(sent.messages - sent_before.messages);
  traffic_[2] += static_cast<double>(sent.collectives - sent_before.collectives);
  const auto due = clock_.take(next);
  const auto line = progress_.after_step(clock_.reading(), next.length, after);
  if (!line.empty()) show(line);
  return due;
}

Stop Run::wished_stop() const {
  const auto& request = plan_.request;
  if (stop_was_signalled()) return Stop::signal;
  if (request.wall_limit && plan_.wall.seconds() >= *request.wall_limit) return Stop::wall_limit;
  if (request.steps && clock_.reading().steps >= *request.steps) return Stop::steps;
  return Stop::none;
}

void Run::conclude() {
  summary_.status = clock_.finished() ? Summary::Status::finished : Summary::Status::stopped;
  ranks::max(traffic_);
  together<std::runtime_error>([&] {
    if (ranks::rank() != 0) return;
    if (clock_.finished()) validate();
    write_missing_companions();
    write_summary();
  });
  mention_later_output();
  show(closing_words(summary_, plan_.folder, recorder_->has_checkpoint()));
}

void Run::validate() {
  const auto& loaded = plan_.loaded;
  if (!loaded.reference_setup || !loaded.setup.output.statistics) return;
  // From the file, which also has the records from before a resume.
  auto history = queue_.writer().call([&] {
    return output::read_statistics(plan_.folder.statistics(),
                                   statistics_needed(loaded.expectations));
  });
  std::vector<TimedRecord> records;
  records.reserve(history.times.size());
  for (std::size_t n = 0; n < history.times.size(); ++n) {
    records.push_back({history.times[n], std::move(history.records[n])});
  }
  summary_.validation = measure(loaded.expectations, loaded.setup.grid, records);
}

/// Saves what can still be saved. A second failure must not hide the first.
void Run::record_failure(const std::exception& error) {
  show(progress_.wipe());
  summary_.status = Summary::Status::failed;
  summary_.failure = error.what();
  try {
    if (dynamic_cast<const BlowUp*>(&error) != nullptr) recorder_->finish();
    queue_.writer().drain();
    mention_later_output();
    if (ranks::rank() == 0) write_summary();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  }
}

void Run::write_summary() {
  summary_.steps = clock_.reading().steps;
  summary_.time = clock_.reading().time;
  summary_.wall_seconds = plan_.wall.seconds();
  if (const auto seconds = step_times_.median()) {
    const auto cells = static_cast<double>(plan_.loaded.setup.grid.cells());
    summary_.ns_per_cell_step = *seconds * 1e9 / cells;
    for (std::size_t n = 0; n < traffic_.size(); ++n) {
      summary_.traffic_per_step[n] = traffic_[n] / static_cast<double>(step_times_.count());
    }
  }
  output::write_text(plan_.folder.summary(), to_json(summary_));
}

}  // namespace

void run(const RunRequest& request) {
  const Stopwatch wall;
  catch_stop_signals();
  OutputQueue queue;
  Start start(request, queue.writer());
  const LoadedCase& loaded = start.loaded();
  if (start.is_done()) {
    show(fmt::format(
        "The run in {} is finished, at time {:.10g}. To make it longer, add --set time.end=...\n",
        as_typed(start.folder().path()), loaded.setup.time.end));
    return;
  }

  const machine::Session session(request.threads);
  const auto simulation = make_simulation(loaded.setup, request.options);
  start.load(*simulation);
  // A step that is refused must leave the folder as it is.
  together<InputError>([&] { std::ignore = simulation->step_limit(); });
  print_notes(loaded.setup, start.resumed() || request.from);
  LaterOutput later = start.take_folder();
  Run loop({request, loaded, start.folder(), start, later, wall}, *simulation, queue);
  abort_on_lone_failure([&] { loop.carry_out(); });
}

std::string check(const RunRequest& request) {
  output::Writer writer;
  std::optional<Branch> branch;
  Inheritance inheritance;
  if (request.from) inheritance.time = branch.emplace(*request.from, writer).time();
  LoadedCase loaded;
  std::string text;
  together<InputError>([&] {
    loaded = read_case(request.case_name, request.overrides, inheritance);
    const auto bytes =
        static_cast<double>(check_run(loaded.setup, request.options, ranks::count()));
    const bool large = bytes >= 1e9;
    text = fmt::format("{}\n# {} cells in {} precision need {:.1f} {} of {}memory{}.\n",
                       loaded.settings, loaded.setup.grid.cells(),
                       flag_text(request.options.precision), bytes / (large ? 1e9 : 1e6),
                       large ? "GB" : "MB", machine::is_gpu() ? "GPU " : "",
                       ranks::count() > 1 ? " on the fullest rank" : "");
  });
  if (branch) {
    branch->check(loaded);
    branch->announce(loaded.setup, writer);
  }
  print_notes(loaded.setup, branch.has_value());
  return text;
}

}  // namespace slabflow
