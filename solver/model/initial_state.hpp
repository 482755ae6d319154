#pragma once

#include <vector>

#include "mesh/layout.hpp"
#include "solver/case/case.hpp"

namespace slabflow {

/// Fills this rank's levels of the prognostic fields with the initial values, less `offsets`, plus
/// the noise. Returns the means without the noise, as [field][level] over the whole domain.
template <class Real>
std::vector<double> set_initial_state(const Case& setup, const std::vector<double>& offsets,
                                      const Layout& layout, FieldRange<Real> fields);

}  // namespace slabflow
