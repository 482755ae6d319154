#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "output/run_folder.hpp"
#include "output/superseded.hpp"
#include "output/writer.hpp"
#include "solver/case/case.hpp"
#include "solver/run/clock.hpp"

namespace slabflow {

/// A series of frames that a case writes.
struct FrameSeries {
  Clock::Event event;
  double every;
  output::Series series;
};

std::vector<FrameSeries> frame_series(const Case& setup, const output::RunFolder& folder);

/// Output that is newer than the checkpoint which a run resumes from. It is set aside, and removed
/// only when the run has written it again. Only the first rank has any.
class LaterOutput {
 public:
  explicit LaterOutput(const output::RunFolder& folder) : folder_(folder) {}

  /// Without a checkpoint, all output is later. `same_output` says that the case asks for it still.
  void set_aside(const Case& setup, const std::optional<Clock::Reading>& checkpoint,
                 bool same_output, output::Writer& writer);

  void count_as_written(Clock::Due due);
  [[nodiscard]] bool is_written_again() const;
  void discard();

  /// The folders that hold it, for a message. Empty if there is none.
  [[nodiscard]] std::string whereabouts() const;

 private:
  const output::RunFolder& folder_;
  std::optional<output::Superseded> aside_;
  bool same_output_ = false;
  std::array<std::int64_t, Clock::event_count> times_owed_{};
};

}  // namespace slabflow
