#pragma once

#include <functional>
#include <memory>

#include "kernels/launch/options.hpp"

/// Replaying and timing the work in the device's queue.
namespace slabflow {

using Work = std::function<void()>;

/// Work recorded once and replayed with one launch: a CUDA graph. On a CPU it is simply called.
/// The work must have run before, and must neither allocate nor wait.
class Replay {
 public:
  explicit Replay(const Work& work);
  void operator()() const { launch_(); }

 private:
  Work launch_;
};

/// Returns as soon as `arrived()` holds, which is sooner than the device says that it is done.
/// Throws if the device fails first.
void watch_until(const std::function<bool()>& arrived);

/// The time between two points in the queue: by CUDA events, or by a steady clock.
class Stopwatch {
 public:
  /// Queues `work` between the two points, and does not wait.
  explicit Stopwatch(const Work& work);
  [[nodiscard]] double seconds() const { return read_(); }

 private:
  std::function<double()> read_;
};

/// Fills in the registers, shared memory and occupancy of the first kernel that `work` would
/// launch, without running it.
void describe_kernel(const Work& work, KernelProfile& profile);

}  // namespace slabflow
