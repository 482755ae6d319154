#pragma once

#include "solver/model/model.hpp"
#include "solver/statistics/report.hpp"

namespace slabflow {

/// Adds each field's one-sided spectra along x and y, which integrate to its variance.
template <class Real>
void add_spectra(Report& report, const Model<Real>& model);

}  // namespace slabflow
