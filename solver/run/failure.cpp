#include "solver/run/failure.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include "solver/step/simulation.hpp"

namespace slabflow {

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
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace slabflow
