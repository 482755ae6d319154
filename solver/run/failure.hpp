#pragma once

#include <fmt/format.h>

#include <exception>
#include <functional>
#include <string>
#include <system_error>
#include <utility>

#include "mesh/errors.hpp"
#include "mesh/ranks.hpp"
#include "mesh/together.hpp"

/// How a failure on some ranks ends all of them, with one message and without a hang.
namespace slabflow {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw InputError(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Runs `work`, which may make collective calls. If it throws what the other ranks may not know
/// of, they could wait for ever, so this reports the error and aborts them all.
void abort_on_lone_failure(const std::function<void()>& work);

/// 2 for bad input, otherwise 1.
int exit_status(const std::exception& error);

/// Print to the standard error stream: `report` on this rank, `notify` on the first only.
void report(const std::string& message);
void notify(const std::string& message);

/// Prints to the standard output on the first rank. The first failure is reported, and ends
/// nothing.
void show(const std::string& text);
std::error_code failure_to_show();

/// Makes every write that cannot be done an error: a closed pipe or a limit on file size no longer
/// kills, and no file takes the place of a closed standard stream. Call it before opening any.
void make_failed_writes_errors();

}  // namespace slabflow
