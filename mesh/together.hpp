#pragma once

#include <exception>
#include <string>

#include "mesh/ranks.hpp"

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

}  // namespace slabflow
