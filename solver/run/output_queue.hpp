#pragma once

#include <atomic>
#include <cstdint>
#include <deque>

#include "output/files.hpp"
#include "output/writer.hpp"
#include "solver/run/stop.hpp"

namespace slabflow {

/// This rank's writer, and the agreement between ranks on how far all their writers have come.
class OutputQueue {
 public:
  [[nodiscard]] output::Writer& writer() { return writer_; }

  /// For the writer's jobs only.
  [[nodiscard]] output::UnsyncedFiles& unsynced() { return unsynced_; }

  /// Collective, but sends nothing. The first rank's writer runs `job` after every rank has done
  /// all that it has submitted so far. This is how a list comes to name only finished files.
  void when_all_written(output::Writer::Job job);

  /// The one collective call of each step. Returns the stop that any rank wishes for, and throws
  /// on all ranks if a write has failed on any.
  Stop agree(Stop wish);

  /// Collective. Returns when every job has run on every rank.
  void finish();

 private:
  struct News {
    Stop stop;
    bool failed;
  };

  /// Collective. Submits the jobs whose turn has come on every rank.
  News release_waiting(Stop wish);

  std::deque<output::Writer::Job> waiting_;
  std::int64_t marks_set_ = 0;
  std::atomic<std::int64_t> marks_passed_ = 0;
  output::UnsyncedFiles unsynced_;
  output::Writer writer_;  // last, so that it finishes while the rest still exists
};

}  // namespace slabflow
