#pragma once

#include <functional>
#include <vector>

#include "mesh/layout.hpp"
#include "solver/case/case.hpp"

namespace slabflow {

/// Fills this rank's levels of the prognostic fields with the initial values, less `offsets`, plus
/// the noise. Returns the means without the noise, as [field][level] over the whole domain.
template <class Real>
std::vector<double> set_initial_state(const Case& setup, const std::vector<double>& offsets,
                                      const Layout& layout, FieldRange<Real> fields);

/// Runs `work`. If it refuses its input on any rank, every rank throws that InputError.
void refuse_together(const std::function<void()>& work);

}  // namespace slabflow
