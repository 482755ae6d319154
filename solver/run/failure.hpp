#pragma once

#include <exception>
#include <functional>
#include <string>

#include "mesh/errors.hpp"
#include "mesh/ranks.hpp"

/// How a failure on some ranks ends all of them, with one message and without a hang.
namespace slabflow {

/// Marks an exception that every rank throws alike, so that all can end in order.
struct OnAllRanks {};

template <class Error>
struct Agreed : Error, OnAllRanks {
  using Error::Error;
};

/// Collective. Runs `work`, which makes no collective call. If it throws on any rank, all ranks
/// throw an `Error` with the lowest one's message.
template <class Error, class Work>
void together(const Work& work) {
  std::string message;
  try {
    work();
  } catch (const std::exception& error) {
    message = error.what();
  }
  message = ranks::first_text(message);
  if (!message.empty()) throw Agreed<Error>(message);
}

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
