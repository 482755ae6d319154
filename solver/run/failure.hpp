#pragma once

#include <exception>
#include <functional>
#include <string>

#include "mesh/errors.hpp"
#include "mesh/ranks.hpp"
#include "mesh/together.hpp"

/// How a failure on some ranks ends all of them, with one message and without a hang.
namespace slabflow {

/// Runs `work`, which may make collective calls. If it throws what the other ranks may not know
/// of, they could wait for ever, so this reports the error and aborts them all.
void abort_on_lone_failure(const std::function<void()>& work);

/// 2 for bad input, otherwise 1.
int exit_status(const std::exception& error);

/// Print to the standard error stream: `report` on this rank, `notify` on the first only.
void report(const std::string& message);
void notify(const std::string& message);

/// Prints to the standard output on the first rank. A closed pipe does not end a run.
void show(const std::string& text);

}  // namespace slabflow
