#include <chrono>

#include "kernels/launch/queue.hpp"

namespace slabflow {

Replay::Replay(const Work& work) : launch_(work) {}

void watch_until(const std::function<bool()>& /*arrived*/) {
  // A CPU has done its work by the time that it is queued.
}

Stopwatch::Stopwatch(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  read_ = [elapsed] { return elapsed.count(); };
}

void describe_kernel(const Work& /*work*/, KernelProfile& /*profile*/) {
  // A CPU has no such figures.
}

}  // namespace slabflow
