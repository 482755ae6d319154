#pragma once

#include "solver/model/model.hpp"

namespace slabflow {

/// Throws BlowUp on every rank, with the cause and the cell where the state is worst.
template <class Real>
[[noreturn]] void report_blow_up(const Model<Real>& model, double time, const std::string& cause);

}  // namespace slabflow
