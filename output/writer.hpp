#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <thread>

namespace slabflow::output {

/// The one thread that makes file calls, in the order submitted. NetCDF is not thread-safe, and
/// the solver should not wait for a disk. After a job has failed the later ones are dropped.
class Writer {
 public:
  using Job = std::function<void()>;

  /// The queue stays within these, plus one job.
  struct Limits {
    std::size_t bytes;
    std::size_t jobs;
  };

  explicit Writer(Limits limits = {std::size_t{1} << 30, 256});
  ~Writer();  ///< finishes the queue first
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  /// Waits until the queue is below its limits. Call it before fetching large arrays.
  void make_room();

  /// Queues a job that holds `bytes` of memory until it is done.
  void submit(Job job, std::size_t bytes = 0);

  /// Waits until the queue is empty.
  void drain();

  /// Runs `work` on the thread, and hands its result or its exception to the caller.
  template <class Work>
  auto call(Work work) {
    std::packaged_task<decltype(work())()> task(std::move(work));
    submit(std::ref(task));
    drain();
    if (failed()) throw std::runtime_error(failure());
    return task.get_future().get();
  }

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::string failure() const { return failed_ ? failure_ : std::string(); }

 private:
  struct Entry {
    Job job;
    std::size_t bytes;
  };

  void serve();
  void attempt(Job job);

  Limits limits_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> queue_;  ///< the job in progress stays at the front
  std::size_t bytes_ = 0;
  bool closing_ = false;
  std::string failure_;  ///< set once, before `failed_`
  std::atomic<bool> failed_ = false;
  std::thread thread_;
};

}  // namespace slabflow::output
