#pragma once

#include <string>
#include <vector>

#include "solver/case/case.hpp"

namespace slabflow {

/// What in a case is legal, yet hardly what was meant. Each note is one line without a prefix, and
/// starts with the key that it is about. With `from_checkpoint`, the case's initial state and noise
/// are not in use, and draw no note.
std::vector<std::string> notes_on(const Case& setup, bool from_checkpoint = false);

}  // namespace slabflow
