#pragma once

#include "solver/statistics/report.hpp"

namespace slabflow {

/// Adds the series that sum up the mean profiles. The report must hold those and their fluxes.
void add_boundary_layer(Report& report, const Case& setup, const Values& resolved_buoyancy_flux);

}  // namespace slabflow
