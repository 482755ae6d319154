#include "solver/run/stop.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace slabflow {
namespace {

std::atomic<bool> signalled = false;
static_assert(std::atomic<bool>::is_always_lock_free, "a signal handler may not take a lock");

}  // namespace

void catch_stop_signals() {
  struct sigaction stop{};
  stop.sa_handler = [](int) { signalled = true; };
  stop.sa_flags = SA_RESTART;
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) sigaction(number, &stop, nullptr);
  // Under nohup, a closed terminal must go on being ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &stop, nullptr);
}

bool stop_was_signalled() {
  return signalled;
}

}  // namespace slabflow
