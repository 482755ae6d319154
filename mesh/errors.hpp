#pragma once

#include <stdexcept>

namespace slabflow {

/// The user asked for something that cannot be done: exit status 2. Any other exception is a
/// failed run: exit status 1.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace slabflow
