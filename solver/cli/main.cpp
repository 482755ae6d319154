#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <variant>

#include "mesh/ranks.hpp"
#include "solver/case/reader.hpp"
#include "solver/cli/command_line.hpp"
#include "solver/run/failure.hpp"
#include "solver/run/run.hpp"

namespace slabflow {
namespace {

void carry_out(const PrintText& command) {
  show(command.text);
}

void carry_out(const ListCases& /*command*/) {
  const auto cases = canned_cases();
  std::size_t width = 0;
  for (const auto& canned : cases) width = std::max(width, canned.name.size());
  std::string text;
  for (const auto& canned : cases) {
    text += fmt::format("{:{}}  {}\n", canned.name, width, canned.title);
  }
  show(text);
}

void carry_out(const CheckCase& command) {
  show(check(command.request));
}

void carry_out(const RunRequest& request) {
  run(request);
}

void carry_out(const CompareRequest& request) {
  compare(request);
}

int dispatch(const std::vector<std::string>& words) {
  make_failed_writes_errors();
  const ranks::Session session;
  try {
    Command command;
    together<InputError>([&] { command = parse_command_line(words); });
    abort_on_lone_failure([&] { std::visit([](const auto& one) { carry_out(one); }, command); });
    // Whoever closes a run's pipe, as `head` does, wants no more of its progress.
    const bool unwanted =
        std::holds_alternative<RunRequest>(command) && failure_to_show() == std::errc::broken_pipe;
    return failure_to_show() && !unwanted ? 1 : 0;
  } catch (const std::exception& error) {
    notify(error.what());
    return exit_status(error);
  }
}

}  // namespace
}  // namespace slabflow

int main(int argc, char** argv) {
  const int status = slabflow::dispatch({argv + 1, argv + argc});
  // After a failed write, HDF5's exit handler loops over the file that it could not close.
  if (status == 1) std::_Exit(status);
  return status;
}
