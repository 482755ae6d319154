#pragma once

#include <vector>

#include "kernels/launch/level_reduction.hpp"
#include "kernels/pressure/fourier.hpp"
#include "kernels/stage/tracers.hpp"
#include "kernels/stage/walls.hpp"
#include "solver/model/atmosphere.hpp"
#include "solver/model/boundaries.hpp"
#include "solver/model/initial_state.hpp"
#include "solver/model/requirements.hpp"
#include "solver/model/step_inputs.hpp"

namespace slabflow {

/// A case as it lies in device memory. The stepper changes it; statistics and output read it.
/// Copy 0 of the prognostic fields is the state between steps; the other two are scratch then.
template <class Real>
struct Model {
  /// Holds the initial state, not yet projected.
  explicit Model(Case the_case);

  const Case setup;
  const int field_count;
  const unsigned features;
  const std::vector<double> offsets;
  const Layout layout;
  const Coefficients<Real> constants;
  const FieldSet<Real> storage;
  const DeviceArray<Real> spare;  ///< for the spectrum, if it does not fit in a field
  const Fourier<Real> fourier;
  const InitialProfiles initial;
  const Atmosphere<Real> atmosphere;
  const Boundaries<Real> boundaries;

  const StepInputs step_inputs;
  const DeviceArray<Real> inputs;   ///< laid out by `step_inputs`
  const DeviceArray<double> means;  ///< as Column::means; empty if no forcing needs them
  const DeviceArray<FieldForcing<Real>> forcing;  ///< [field][level]

  const LevelTable<TendencyLevel<Real>> tendency_levels;
  const LevelTable<TracerLevel<Real>> tracer_levels;
  const LevelTable<ViscosityLevel<Real>> viscosity_levels;

  /// The reference density on all faces, from floor to lid; 1 under Boussinesq.
  const std::vector<double> face_density;

  /// Indexed by field number.
  [[nodiscard]] FieldRange<Real> fields(int copy = 0) const {
    return storage.from(copy * field_count);
  }
  [[nodiscard]] Real* eddy_viscosity() const { return storage[copies * field_count]; }
  [[nodiscard]] Real* potential() const { return storage[copies * field_count + 1]; }

  /// Copy 1 of the velocity is in use only from a stage's correction to the next one's tendency.
  [[nodiscard]] Real* spectrum() const {
    return spare.size() > 0 ? spare.data() : fields(1)[field_number::u];
  }

  [[nodiscard]] Flow<Real> flow(int velocity_copy = 0, int scalar_copy = 0) const;
  [[nodiscard]] Column<Real> column(int when = moment::start) const;
  [[nodiscard]] Wall<Real> wall(int side, int when = moment::start) const;
  [[nodiscard]] const Real* subsidence(int when) const;  ///< by level
  [[nodiscard]] const Real* floors() const { return inputs.data() + StepInputs::floors_at; }

  [[nodiscard]] double density(int k) const { return (face_density[k] + face_density[k + 1]) / 2; }

  /// The number of the prognostic field with this name, or -1.
  [[nodiscard]] int number_of(const std::string& name) const;
};

}  // namespace slabflow
