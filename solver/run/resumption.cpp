#include "solver/run/resumption.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "output/netcdf_file.hpp"
#include "output/statistics_file.hpp"
#include "solver/case/text.hpp"
#include "solver/run/failure.hpp"
#include "solver/run/flag_values.hpp"
#include "solver/run/later_output.hpp"

namespace slabflow {
namespace {

namespace fs = std::filesystem;
using output::CheckpointReader;

output::StatisticsSurvey survey_or_refuse(const fs::path& path, double time) {
  try {
    return output::survey_statistics(path, time);
  } catch (const std::runtime_error& error) {
    refuse("{}. Put the run's own file back, or move this one away to begin a new one",
           error.what());
  }
}

}  // namespace

Clock::Reading reading_of(const CheckpointReader& checkpoint) {
  const auto& header = checkpoint.header();
  return {header.steps, header.time, header.last_output_time};
}

Clock Resumption::clock_at(double time) const {
  return {loaded.setup, {0, time, time}};
}

void Resumption::check(const CheckpointReader& checkpoint) const {
  const Case& setup = loaded.setup;
  const auto& header = checkpoint.header();
  const auto name = checkpoint.path().string();
  if (const auto lines = differences(header.settings, loaded.settings); !lines.empty()) {
    refuse(
        "the case differs from that of {}:\n  {}\nResume with {} as the case, or start a new run "
        "from this flow with --from",
        name, joined(lines, "\n  "), folder.settings().string());
  }
  const bool single = checkpoint.number(setup.fields.front().name) == output::Number::float32;
  const auto precision = single ? Precision::float32 : Precision::float64;
  if (precision != request.options.precision) {
    refuse(
        "{0} was written in {1} precision. Resume with --precision {1}, or start a new run "
        "from it with --from",
        name, flag_text(precision));
  }
  if (clock_at(header.time).past_the_end()) {
    refuse("{} is at time {}, past time.end = {}", name, header.time, setup.time.end);
  }
  if (earlier.finished() && clock_at(earlier.time).past_the_end()) {
    refuse("the run in {} finished at time {}, past time.end = {}", folder.path().string(),
           earlier.time, setup.time.end);
  }
  if (request.steps && *request.steps < header.steps) {
    refuse("{} is at step {}, past --steps {}, which counts from the start of the run", name,
           header.steps, *request.steps);
  }
  if (setup.output.statistics) check_statistics(checkpoint);
}

void Resumption::check_statistics(const CheckpointReader& checkpoint) const {
  const fs::path path = folder.statistics();
  const double time = checkpoint.header().time;
  if (!fs::exists(path)) {
    if (fs::is_symlink(path)) {
      refuse("{} is a link to {}, which is not there", path.string(),
             fs::read_symlink(path).string());
    }
    notify(fmt::format("{} is missing: a new one will hold only the records after time {:.10g}",
                       as_typed(path), time));
    return;
  }
  const auto survey = survey_or_refuse(path, time);
  const auto found = survey.until_then;
  std::string fault;
  if (const auto mark = checkpoint.statistics(); mark && found.records < mark->records) {
    fault = fmt::format("holds only {} of the {} records", found.records, mark->records);
  } else if (mark && found != mark) {
    fault = "holds other records than the run wrote";
  } else if (!mark && survey.cut_short && (survey.times.empty() || survey.times.back() < time)) {
    fault = "is cut short, and lacks records";
  }
  if (!fault.empty()) {
    refuse(
        "{} {} up to the checkpoint at time {:.10g}. Put the run's own file back, or move this one "
        "away to begin a new one",
        path.string(), fault, time);
  }
  const output::NetcdfFile file(path, output::NetcdfFile::Mode::read);
  if (const bool had = file.has("wavenumber_x"); had != loaded.setup.output.statistics->spectra) {
    refuse("{} was begun with output.statistics.spectra = {}. Keep that, or move the file away",
           path.string(), had);
  }
}

/// Frames are counted, since their lists may have gone the way of the checkpoints.
double Resumption::latest_output_time() const {
  const Case& setup = loaded.setup;
  double latest = setup.time.start;
  for (const auto& [event, every, series] : frame_series(setup, folder)) {
    const auto frames = std::ssize(series.numbers());
    if (frames > 1) latest = std::max(latest, due_time(setup.time.start, every, frames - 1));
  }
  if (fs::exists(folder.statistics())) {
    const auto times = survey_or_refuse(folder.statistics(), 0).times;
    if (!times.empty()) latest = std::max(latest, times.back());
  }
  return std::min(latest, setup.time.end);
}

void Resumption::check_without_checkpoint(const std::string& from) const {
  const auto is_result = [&](const fs::path& file) {
    if (file == folder.settings()) return earlier.status.has_value();
    return file != folder.summary() && file.extension() != output::draft_suffix;
  };
  if (std::ranges::none_of(folder.run_files(), is_result)) return;
  const Case& setup = loaded.setup;
  const auto name = folder.path().string();
  if (!earlier.broke_off() || !setup.output.checkpoint_every ||
      updated_settings(output::read_text(folder.settings())) != loaded.settings) {
    refuse("{} holds no checkpoint to resume from. Start again with --overwrite", name);
  }
  const double first_due = due_time(setup.time.start, *setup.output.checkpoint_every, 1);
  if (earlier.first_step > 0 || latest_output_time() > first_due * (1 + 1e-12)) {
    refuse(
        "{} holds no checkpoint, although the run went past the time of its first. Put back what "
        "was in {}, or start again with --overwrite",
        name, folder.checkpoints().folder().string());
  }
  if (const auto& began_with = earlier.provenance.from; began_with != from) {
    refuse("the run in {} ended before its first checkpoint. To start it again, give {}", name,
           began_with.empty() ? "no --from" : "--from " + began_with + " as well");
  }
}

bool Resumption::is_done(const CheckpointReader& checkpoint) const {
  if (!earlier.finished() || !clock_at(earlier.time).finished()) return false;
  if (clock_at(checkpoint.header().time).finished()) {
    // Another title or other expectations are taken in without a step.
    return updated_settings(output::read_text(folder.settings())) == loaded.settings;
  }
  // A damaged last checkpoint is worth writing again, if nothing will stop the run short of it.
  const bool damaged = folder.checkpoints().numbers().back() > checkpoint.header().steps;
  return !damaged || request.steps || request.wall_limit || !repeats_later_output(checkpoint);
}

bool Resumption::repeats_later_output(const CheckpointReader& checkpoint) const {
  // The old end need not be an output time of a longer run.
  if (earlier.finished() && !clock_at(earlier.time).finished()) return false;
  try {
    return covers_output(checkpoint.header().settings, loaded.settings) &&
           covers_output(output::read_text(folder.settings()), loaded.settings);
  } catch (const InputError&) {
    return false;  // the folder's case.toml no longer says what was written
  }
}

}  // namespace slabflow
