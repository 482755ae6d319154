#include "solver/run/failure.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include "solver/step/simulation.hpp"

namespace slabflow {
namespace {

std::error_code showing_error;

}  // namespace

void abort_on_lone_failure(const std::function<void()>& work) {
  try {
    work();
  } catch (const OnAllRanks&) {
    throw;
  } catch (const BlowUp&) {
    throw;
  } catch (const std::exception& error) {
    if (ranks::count() == 1) throw;
    // Several ranks may have failed alike. They take turns, and the first to speak ends the rest.
    std::signal(SIGTERM, SIG_DFL);
    std::this_thread::sleep_for(std::chrono::seconds(3 * std::min(ranks::rank(), 10)));
    report(error.what());
    ranks::abort(exit_status(error));
  }
}

int exit_status(const std::exception& error) {
  return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
}

void report(const std::string& message) {
  std::fprintf(stderr, "slabflow: %s\n", message.c_str());
}

void notify(const std::string& message) {
  if (ranks::rank() == 0) report(message);
}

void show(const std::string& text) {
  if (ranks::rank() != 0) return;
  if (std::fputs(text.c_str(), stdout) != EOF && std::fflush(stdout) != EOF) return;
  if (showing_error) return;
  showing_error = {errno, std::generic_category()};
  report("cannot write to the standard output: " + showing_error.message());
}

std::error_code failure_to_show() {
  return showing_error;
}

void make_failed_writes_errors() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // A new descriptor takes the lowest free number, and this one refuses writes.
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

}  // namespace slabflow
