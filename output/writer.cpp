#include "output/writer.hpp"

#include <exception>
#include <utility>

namespace slabflow::output {

Writer::Writer(Limits limits) : limits_(limits), thread_([this] { serve(); }) {}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Writer::make_room() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return bytes_ < limits_.bytes && queue_.size() < limits_.jobs; });
}

void Writer::submit(Job job, std::size_t bytes) {
  {
    std::unique_lock lock(mutex_);
    // A job without arrays need not wait for a large one before it.
    changed_.wait(lock, [&] {
      return queue_.size() < limits_.jobs && (bytes == 0 || bytes_ < limits_.bytes);
    });
    queue_.push_back({std::move(job), bytes});
    bytes_ += bytes;
  }
  changed_.notify_all();
}

void Writer::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return queue_.empty(); });
}

void Writer::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return closing_ || !queue_.empty(); });
    if (queue_.empty()) return;
    Job job = std::exchange(queue_.front().job, nullptr);
    lock.unlock();
    attempt(std::move(job));
    lock.lock();
    bytes_ -= queue_.front().bytes;
    queue_.pop_front();
    changed_.notify_all();
  }
}

// Takes the job by value so that its arrays and files are released here, outside the lock.
void Writer::attempt(Job job) {  // NOLINT(performance-unnecessary-value-param)
  if (failed_) return;
  try {
    job();
  } catch (const std::exception& error) {
    failure_ = error.what();
    failed_ = true;
  }
}

}  // namespace slabflow::output
