#include "solver/run/output_queue.hpp"

#include <array>
#include <stdexcept>
#include <utility>

#include "mesh/ranks.hpp"
#include "solver/run/failure.hpp"

namespace slabflow {

void OutputQueue::when_all_written(output::Writer::Job job) {
  ++marks_set_;
  if (ranks::rank() == 0) {
    // Its own files need no waiting for: the job will be behind them in the queue.
    ++marks_passed_;
    waiting_.push_back(std::move(job));
  } else {
    writer_.submit([this] { ++marks_passed_; });
  }
}

Stop OutputQueue::agree(Stop wish) {
  const auto [stop, failed] = release_waiting(wish);
  if (!failed) return stop;
  // What every rank can still finish from before the failure is listed too.
  writer_.drain();
  release_waiting(wish);
  throw Agreed<std::runtime_error>(ranks::first_text(writer_.failure()));
}

OutputQueue::News OutputQueue::release_waiting(Stop wish) {
  std::array values{static_cast<double>(wish), static_cast<double>(writer_.failed()),
                    static_cast<double>(marks_set_ - marks_passed_)};
  ranks::max(values);
  const auto [stop, failed, marks_ahead] = values;
  while (waiting_.size() > static_cast<std::size_t>(marks_ahead)) {
    writer_.submit(std::move(waiting_.front()));
    waiting_.pop_front();
  }
  return {static_cast<Stop>(stop), failed > 0};
}

void OutputQueue::finish() {
  // The first round releases the waiting jobs, and the second learns how they fared.
  for (int round = 0; round < 2; ++round) {
    writer_.drain();
    agree(Stop::none);
  }
}

}  // namespace slabflow
