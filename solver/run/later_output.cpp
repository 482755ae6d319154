#include "solver/run/later_output.hpp"

#include <algorithm>

#include "output/statistics_file.hpp"
#include "solver/case/text.hpp"
#include "solver/run/summary.hpp"

namespace slabflow {

std::vector<FrameSeries> frame_series(const Case& setup, const output::RunFolder& folder) {
  std::vector<FrameSeries> all;
  if (const auto& fields = setup.output.fields) {
    all.push_back({Clock::fields, fields->every, folder.fields()});
    if (setup.particles) all.push_back({Clock::fields, fields->every, folder.particles()});
  }
  if (const auto& slices = setup.output.slices) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const double position : slices->positions.at(axis)) {
        all.push_back({Clock::slices, slices->every, folder.slice(axis, position)});
      }
    }
  }
  return all;
}

void LaterOutput::set_aside(const Case& setup, const std::optional<Clock::Reading>& checkpoint,
                            bool same_output, output::Writer& writer) {
  same_output_ = same_output;
  aside_.emplace(folder_);
  const std::int64_t first_step = checkpoint ? checkpoint->steps + 1 : 0;
  // Later checkpoints, which are damaged, go first: they promise the output before them.
  for (const auto& file : folder_.checkpoints().files_from(first_step)) aside_->move_in(file);

  if (setup.output.statistics && exists(folder_.statistics())) {
    const auto survey = writer.call([&] {
      return output::survey_statistics(folder_.statistics(), checkpoint ? checkpoint->time : -1);
    });
    times_owed_[Clock::statistics] = std::ssize(survey.times) - survey.until_then.records;
    if (times_owed_[Clock::statistics] > 0) aside_->copy_in(folder_.statistics());
  }
  for (const auto& [event, every, series] : frame_series(setup, folder_)) {
    const auto frames = std::ranges::count_if(
        series.numbers(), [&](std::int64_t step) { return step >= first_step; });
    times_owed_.at(event) = std::max<std::int64_t>(times_owed_.at(event), frames);
    for (const auto& file : series.files_from(first_step)) aside_->move_in(file);
  }
}

void LaterOutput::count_as_written(Clock::Due due) {
  for (int event = 0; event < Clock::event_count; ++event) {
    if (due[event]) --times_owed_.at(event);
  }
}

bool LaterOutput::is_written_again() const {
  return same_output_ && std::ranges::max(times_owed_) <= 0;
}

void LaterOutput::discard() {
  if (aside_) aside_->discard();
}

std::string LaterOutput::whereabouts() const {
  if (!aside_) return {};
  Names folders;
  for (const auto& folder : aside_->folders()) folders.push_back(as_typed(folder));
  return joined(folders);
}

}  // namespace slabflow
