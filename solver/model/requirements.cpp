#include "solver/model/requirements.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/level/column.hpp"
#include "kernels/physics/features.hpp"
#include "kernels/pressure/fourier.hpp"

namespace slabflow {

bool has_limiter(const Case& setup) {
  return std::ranges::any_of(setup.fields, &Case::Field::limited);
}

bool has_holding_wall(const Case& setup) {
  constexpr auto value = Case::Boundary::Kind::value;
  constexpr auto no_slip = Case::Wall::Momentum::no_slip;
  return setup.bottom.momentum == no_slip || setup.top.momentum == no_slip ||
         std::ranges::any_of(setup.fields, [](const Case::Field& field) {
           return field.bottom.kind == value || field.top.kind == value;
         });
}

int fused_fields(const Case& setup) {
  const bool fused = (features_of(setup) & feature::fused_scalars) != 0;
  return Case::velocities + (fused ? setup.thermodynamic_count() : 0);
}

unsigned scheme_of(const Case& setup, int field) {
  if (setup.fields[field].limited) return feature::limiter;
  return (features_of(setup) & feature::upwind) |
         (field < fused_fields(setup) ? 0 : feature::floor);
}

int first_amount(const Case& setup) {
  return Case::velocities + std::min(setup.thermodynamic_count(), 1);
}

bool is_water(const Case& setup, int field) {
  return field == field_number::water && setup.physics.thermodynamics == Thermodynamics::moist;
}

int limited_substeps(const Case& setup) {
  // Four keep the bounds at the default Courant number. A fixed step cannot give way to them.
  return setup.time.step ? 6 : 4;
}

std::size_t spare_spectrum_words(const Layout& layout) {
  const auto levels = static_cast<std::size_t>(layout.levels.count());
  const std::size_t words = 2 * levels * Modes(layout.nx, layout.ny).padded;
  return words <= levels * layout.plane - layout.images ? 0 : words;
}

int halo_of(const Case& setup) {
  const unsigned schemes = features_of(setup) | (has_limiter(setup) ? feature::limiter : 0);
  using Schemes = Flexible<feature::upwind | feature::limiter>;
  return reach_of(Schemes{schemes});
}

unsigned features_of(const Case& setup) {
  const int thermodynamic = setup.thermodynamic_count();
  bool fused = thermodynamic > 0;
  for (int n = 0; n < thermodynamic; ++n) fused = fused && !setup.scalar(n).limited;
  return (setup.physics.advection == Advection::upwind5 ? feature::upwind : 0) |
         (setup.physics.closure == Closure::smagorinsky ? feature::closure : 0) |
         (thermodynamic > 0 ? feature::buoyancy : 0) | (thermodynamic > 1 ? feature::moisture : 0) |
         (fused ? feature::fused_scalars : 0) |
         (setup.forcing.subsidence ? 0 : feature::no_subsidence);
}

std::vector<double> offsets_of(const Case& setup) {
  std::vector<double> offsets(setup.fields.size());
  std::ranges::copy(setup.forcing.frame_velocity, offsets.begin());
  if (setup.physics.thermodynamics >= Thermodynamics::dry) {
    const Grid& grid = setup.grid;
    const Point first_cell{grid.dx() / 2, grid.dy() / 2, grid.z_centre(0), 0};
    offsets[field_number::heat] = std::round(setup.scalar(0).initial(first_cell));
  }
  return offsets;
}

}  // namespace slabflow
