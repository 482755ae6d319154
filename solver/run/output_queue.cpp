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
  std::array values{static_cast<double>(wish), static_cast<double>(writer_.failed()),
                    static_cast<double>(marks_set_ - marks_passed_)};
  ranks::max(values);
  const auto [stop, failed, marks_ahead] = values;
  if (failed > 0) throw Agreed<std::runtime_error>(ranks::first_text(writer_.failure()));
  while (waiting_.size() > static_cast<std::size_t>(marks_ahead)) {
    writer_.submit(std::move(waiting_.front()));
    waiting_.pop_front();
  }
  return static_cast<Stop>(stop);
}

void OutputQueue::finish() {
  // The first round releases the waiting jobs, and the second learns how they fared.
  for (int round = 0; round < 2; ++round) {
    writer_.drain();
    agree(Stop::none);
  }
}

}  // namespace slabflow
