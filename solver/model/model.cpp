#include "solver/model/model.hpp"

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/ranks.hpp"

namespace slabflow {
namespace {

template <class Real>
Coefficients<Real> coefficients_of(const Case& setup) {
  const Grid& grid = setup.grid;
  const Case::Physics& physics = setup.physics;
  const bool has_scalars = setup.scalar_count() > 0;
  return {{Real(grid.nx > 1 ? 1 / grid.dx() : 0), Real(grid.ny > 1 ? 1 / grid.dy() : 0)},
          Real(physics.viscosity),
          Real(has_scalars ? physics.diffusivity : 0),
          Real(has_scalars ? 1 / physics.turbulent_prandtl : 0),
          Real(setup.forcing.coriolis)};
}

template <class Real>
DeviceArray<Real> first_inputs(const StepInputs& inputs, double time) {
  std::vector<double> values(inputs.size());
  inputs.write(values, StepSpan::at(time));
  return to_device("step inputs", std::vector<Real>(values.begin(), values.end()));
}

bool needs_means(const Case& setup) {
  return setup.forcing.sponge ||
         std::ranges::any_of(setup.fields, [](const auto& f) { return f.nudging.has_value(); });
}

template <class Real>
std::vector<double> densities_on_faces(const Column<Real>& column) {
  const DeviceArray<double> on_device("face density", column.nz + 1);
  double* values = on_device.data();
  for_each(
      "face_density", column.nz + 1, SLABFLOW_LAMBDA(std::int64_t k) {
        const double z = column.z_faces[k];
        const auto state = reference_state(column, z, hydrostatic_sum(column, z, 0, 1));
        values[k] = state.pressure > 0 ? state.density : 0;
      });
  std::vector<double> result = download(values, on_device.size());
  if (!(result.back() > 0)) {
    throw InputError("the domain is higher than the reference atmosphere: its pressure falls to 0");
  }
  return result;
}

}  // namespace

template <class Real>
Model<Real>::Model(Case the_case)
    : setup(std::move(the_case)),
      field_count(static_cast<int>(setup.fields.size())),
      features(features_of(setup)),
      offsets(offsets_of(setup)),
      layout(setup.grid, share_of(setup.grid.nz, ranks::rank(), ranks::count()), halo_of(setup),
             sizeof(Real)),
      constants(coefficients_of<Real>(setup)),
      storage("fields", layout, stored_fields(setup)),
      spare("spectrum", spare_spectrum_words(layout)),
      fourier(layout),
      initial(set_initial_state(setup, offsets, layout, fields())),
      atmosphere(setup, offsets, initial.means),
      boundaries(setup, layout),
      step_inputs(setup, offsets, initial.means),
      inputs(first_inputs<Real>(step_inputs, setup.time.start)),
      means("level means", needs_means(setup) ? setup.fields.size() * layout.nz : 0),
      forcing("field forcing", setup.fields.size() * layout.nz),
      tendency_levels("tendency level terms", column()),
      tracer_levels("tracer level terms", column()),
      viscosity_levels("viscosity level terms", column()),
      face_density(densities_on_faces(column())) {}

template <class Real>
Flow<Real> Model<Real>::flow(int velocity_copy, int scalar_copy) const {
  const FieldRange<Real> wind = fields(velocity_copy);
  const auto scalar = [&](int field) {
    return Field<Real>{field < Case::velocities + setup.thermodynamic_count()
                           ? fields(scalar_copy)[field]
                           : nullptr};
  };
  return {{{wind[field_number::u]}, {wind[field_number::v]}, {wind[field_number::w]}},
          scalar(field_number::heat),
          scalar(field_number::water),
          {eddy_viscosity()}};
}

template <class Real>
Column<Real> Model<Real>::column(int when) const {
  Column<Real> result = atmosphere.column();
  result.profiles = inputs.data() + step_inputs.profiles_at(when);
  result.inflow_gradients = inputs.data() + step_inputs.inflow_at(when, 0);
  result.means = means.size() > 0 ? means.data() : nullptr;
  return result;
}

template <class Real>
Wall<Real> Model<Real>::wall(int side, int when) const {
  Wall<Real> result = boundaries.wall(side);
  result.amounts = inputs.data() + step_inputs.wall_at(when, side);
  result.subsidence = subsidence(when) + result.level;
  return result;
}

template <class Real>
const Real* Model<Real>::subsidence(int when) const {
  return inputs.data() + step_inputs.profiles_at(when) +
         profile_row(ForcingProfile::subsidence) * layout.nz;
}

template <class Real>
int Model<Real>::number_of(const std::string& name) const {
  const auto found = std::ranges::find(setup.fields, name, &Case::Field::name);
  return found == setup.fields.end() ? -1 : static_cast<int>(found - setup.fields.begin());
}

template struct Model<float>;
template struct Model<double>;

}  // namespace slabflow
