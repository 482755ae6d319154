#include "kernels/stage/walls.hpp"

#include "kernels/launch/small_loop.hpp"
#include "kernels/physics/smagorinsky.hpp"

namespace slabflow {
namespace {

/// Calls `kernel(cell, wall, part)` for each cell of each wall. One thread takes both walls of a
/// domain with a single level.
template <class Kernel>
void for_each_wall_cell(const char* label, const Kernel& kernel, int parts) {
  const int levels = kernel.layout.nz == 1 ? 1 : kernel.count;
  const int per_row = on_gpu ? kernel.layout.nx : 1;  // a CPU thread takes whole rows
  small_loop(
      label, std::int64_t{per_row} * kernel.layout.ny * levels * parts,
      SLABFLOW_LAMBDA(std::int64_t n) {
        const Layout& layout = kernel.layout;
        const auto row = static_cast<int>(n / per_row);
        const auto i = static_cast<int>(n - std::int64_t{row} * per_row);
        const int plane = row / layout.ny;
        for (int wall = plane % levels; wall < kernel.count; wall += levels) {
          Cell cell = layout.cell(i, row % layout.ny, kernel.walls[wall].level);
          for (; cell.i < layout.nx; cell.i += per_row, cell.index += per_row) {
            kernel(cell, kernel.walls[wall], plane / levels);
          }
        }
      });
}

/// Each field but w is a part.
template <class Real>
struct WallFluxKernel : WallFluxArguments<Real> {
  SLABFLOW_INLINE void operator()(const Cell& cell, const Wall<Real>& wall, int part) const {
    const int field = forced_field(this->first + part);
    const bool is_wind = field < field_number::w;
    if (is_wind && !wall.no_slip && !wall.is_rough()) return;
    const Flow<Real>& now = this->flow;
    Real flux = 0;
    if (field == field_number::u) flux = wall.momentum_flux(this->constants, now.velocity.u, cell);
    if (field == field_number::v) flux = wall.momentum_flux(this->constants, now.velocity.v, cell);
    if (!is_wind)
      flux = wall.scalar_flux(this->constants, now, field, {this->scalars[field]}, cell);
    const Real gain =
        this->stage.weight * *this->stage.step * wall.tendency_per_flux(this->levels[cell.k]);
    Real* next = is_wind ? this->next_velocity[field] : this->next_scalars[field];
    this->layout.store(next, cell, this->stage.add(next[cell.index], gain * flux));
  }
};

template <class Real>
struct SurfaceLayerKernel : SurfaceLayerArguments<Real> {
  using Level = ViscosityLevel<Real>;
  using Features = Flexible<feature::buoyancy | feature::moisture>;

  static constexpr Real kappa = Real(constants::von_karman);
  /// In m/s. It stands for what stirs calm air that no convection stirs.
  static constexpr Real least_wind = Real(0.1);

  SLABFLOW_INLINE void operator()(const Cell& cell, const Wall<Real>& wall, int /*part*/) const {
    if (!wall.is_rough()) return;
    const Centre centre{cell};
    const Level& level = this->levels[cell.k];
    const Velocity<Real>& velocity = this->flow.velocity;
    const Real speed = std::sqrt(square(velocity.u.near(centre) + wall.frame_velocity[0]) +
                                 square(velocity.v.near(centre) + wall.frame_velocity[1]));
    const Real resolved = larger(speed, least_wind);

    const bool by_value =
        wall.known == Known::wind_and_value || wall.known == Known::friction_and_value;
    const Real drive = buoyant_drive(centre, wall, level, by_value);
    const auto state = wall.similarity(stability_number(wall, drive, 1 / resolved));
    const Real wind = resolved * state.gusts;
    const Real per_wind = 1 / wind;
    const Real friction = wall.fixed_friction > 0 ? wall.fixed_friction : state.momentum * wind;
    const Real drag = friction * friction * per_wind;
    const Real transfer = friction * state.heat;
    this->layout.store(wall.drag, wall.column_of(cell), drag);
    wall.transfer[wall.column_of(cell).index] = transfer;

    Real eddy = 0;
    if ((this->features & feature::closure) != 0) {
      const Real per_height = 1 / (kappa * wall.distance);
      const Real shear = friction * state.phi_m * per_height * speed * per_wind;
      const Real upward_flux = by_value ? transfer * drive : drive;
      const Geometry<Level> grid{this->constants.spacing, level};
      eddy = smagorinsky(
          level.mixing_length_squared, horizontal_strain(grid, velocity, centre) + shear * shear,
          -upward_flux * state.phi_h * per_height / friction, this->constants.inverse_prandtl);
      this->layout.store(this->eddy_viscosity, cell, eddy);
    }
    if (this->peaks != nullptr) {
      const Real diffusion = this->constants.fastest_diffusivity(eddy) * level.diffusion_rate +
                             larger(drag, transfer) * level.inverse_dz[2];
      this->peaks->raise(Rates<Real>{0, magnitude(diffusion), 0});
    }
  }

  /// The upward buoyancy flux, or the buoyancy difference that drives one. A fixed gradient counts
  /// as neutral.
  [[nodiscard]] SLABFLOW_INLINE Real buoyant_drive(Centre centre, const Wall<Real>& wall,
                                                   const Level& level, bool by_value) const {
    const Features set{this->features};
    if (!set.has(feature::buoyancy)) return 0;
    const auto drive = [&](int field, const Field<Real>& scalar) {
      if (by_value) return wall.inward * (wall.amounts[field] - scalar(centre));
      return wall.conditions[field] == WallCondition::flux ? wall.amounts[field] : 0;
    };
    const Real water =
        set.has(feature::moisture) ? drive(field_number::water, this->flow.water) : 0;
    return buoyancy_response(level.centre_air, this->flow, set, centre)(
        drive(field_number::heat, this->flow.heat), water);
  }

  SLABFLOW_INLINE static Real stability_number(const Wall<Real>& wall, Real drive, Real per_wind) {
    const Real stable = -wall.distance * drive;
    const Real friction = wall.fixed_friction;
    switch (wall.known) {
      case Known::wind_and_value:
        return stable * square(per_wind);
      case Known::wind_and_flux:
        return stable * per_wind * square(per_wind * (1 / kappa));
      case Known::friction_and_value:
        return stable * square(kappa / friction);
      case Known::friction_and_flux:
        break;
    }
    return stable * kappa / (friction * friction * friction);
  }
};

}  // namespace

template <class Real>
void add_wall_fluxes(const WallFluxArguments<Real>& arguments) {
  for_each_wall_cell("wall_fluxes", WallFluxKernel<Real>{arguments}, arguments.count_of_fields);
}

template <class Real>
void solve_surface_layer(const SurfaceLayerArguments<Real>& arguments) {
  for_each_wall_cell("surface_layer", SurfaceLayerKernel<Real>{arguments}, 1);
}

template void add_wall_fluxes(const WallFluxArguments<float>&);
template void add_wall_fluxes(const WallFluxArguments<double>&);
template void solve_surface_layer(const SurfaceLayerArguments<float>&);
template void solve_surface_layer(const SurfaceLayerArguments<double>&);

}  // namespace slabflow
