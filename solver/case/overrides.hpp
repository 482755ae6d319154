#pragma once

#include "solver/case/document.hpp"
#include "solver/case/reader.hpp"
#include "solver/case/text.hpp"

namespace slabflow {

/// Writes `--set` and `--grid` into a case's document, and returns the keys that they name.
Names apply_overrides(const Overrides& overrides, Node& document);

}  // namespace slabflow
