#pragma once

#include <vector>

#include "mesh/layout.hpp"
#include "solver/case/case.hpp"

namespace slabflow {

/// What the initial values are like over the whole domain, without their noise.
struct InitialProfiles {
  std::vector<double> means;  ///< [field][level], less the offsets
  /// By field: the least value, if it is positive and fills a third of the cells; otherwise 0.
  std::vector<double> backgrounds;
};

/// Fills this rank's levels of the prognostic fields with the initial values, less `offsets`, plus
/// the noise.
template <class Real>
InitialProfiles set_initial_state(const Case& setup, const std::vector<double>& offsets,
                                  const Layout& layout, FieldRange<Real> fields);

}  // namespace slabflow
