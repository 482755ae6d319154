#pragma once

#include "solver/statistics/report.hpp"

namespace slabflow {

/// A term's part for u and v, on the levels, and its part for w, on the faces.
struct SplitProfile {
  Values on_levels;
  Values on_faces;
};

struct EnergySamples {
  // The work of each term on the departures from the mean wind.
  SplitProfile advection;
  SplitProfile diffusion;
  SplitProfile potential;
  SplitProfile forcing;
  SplitProfile dissipation;  ///< of the whole flow
  Values buoyancy;           ///< on the faces
  double pressure_step = 1;  ///< the potential over the pressure
};

/// Adds the energies and the budget of the resolved turbulence, whose terms sum to its tendency.
/// The report must hold the velocities' moments and fluxes.
void add_energy_budget(Report& report, const Grid& grid, const Values& face_density,
                       const EnergySamples& samples);

}  // namespace slabflow
