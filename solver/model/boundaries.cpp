#include "solver/model/boundaries.hpp"

#include <algorithm>
#include <vector>

#include "kernels/level/column.hpp"

namespace slabflow {
namespace {

Layout one_level(Layout layout) {
  layout.levels = {0, 1};
  layout.halo = 0;
  return layout;
}

WallCondition condition_of(const Case::Boundary& boundary) {
  if (boundary.kind == Case::Boundary::Kind::value) return WallCondition::value;
  return boundary.kind == Case::Boundary::Kind::flux ? WallCondition::flux
                                                     : WallCondition::gradient;
}

Known known_at(const Case::Wall& wall, bool by_value) {
  if (wall.friction_velocity)
    return by_value ? Known::friction_and_value : Known::friction_and_flux;
  return by_value ? Known::wind_and_value : Known::wind_and_flux;
}

/// The largest eddies that the grid cannot hold are the size of a cell; in a single column, that of
/// a usual mixed layer.
double unresolved_depth(const Grid& grid, int level) {
  const double mixed_layer = std::min(grid.height(), 1000.0);
  if (grid.cells_per_level() == 1) return mixed_layer;
  const double cell =
      std::max({grid.nx > 1 ? grid.dx() : 0, grid.ny > 1 ? grid.dy() : 0, grid.dz(level)});
  return std::min(cell, mixed_layer);
}

}  // namespace

template <class Real>
Boundaries<Real>::Boundaries(const Case& setup, const Layout& layout)
    : planes_("surface layer", one_level(layout), 4) {
  for (const int side : {0, 1}) {
    const Case::Wall& source = side == 0 ? setup.bottom : setup.top;
    has_fluxes_[side] = source.momentum != Case::Wall::Momentum::free_slip;
    std::vector<WallCondition> conditions;
    for (const Case::Field& field : setup.fields) {
      const Case::Boundary& boundary = side == 0 ? field.bottom : field.top;
      conditions.push_back(condition_of(boundary));
      has_fluxes_[side] |= conditions.back() == WallCondition::value ||
                           boundary.amount.varies_in_time() || boundary.amount({}) != 0;
    }
    conditions_[side] = to_device("wall conditions", conditions);

    Wall<Real>& wall = walls_[side];
    wall.level = side == 0 ? 0 : layout.nz - 1;
    const double distance = setup.grid.dz(wall.level) / 2;
    wall.inward = side == 0 ? 1 : -1;
    wall.distance = static_cast<Real>(distance);
    wall.no_slip = source.momentum == Case::Wall::Momentum::no_slip;
    wall.frame_velocity = {static_cast<Real>(setup.forcing.frame_velocity[0]),
                           static_cast<Real>(setup.forcing.frame_velocity[1])};
    wall.conditions = conditions_[side].data();
    if (source.momentum != Case::Wall::Momentum::rough || !layout.levels.holds(wall.level))
      continue;

    wall.known = known_at(source, setup.thermodynamic_count() > 0 &&
                                      conditions[field_number::heat] == WallCondition::value);
    SurfaceLayer layer{wall.known, distance / source.roughness, source.stable_momentum,
                       source.stable_heat, unresolved_depth(setup.grid, wall.level) / distance};
    if (!source.friction_velocity) layer.most_unstable = free_convection(layer);
    similarity_[side] = to_device("similarity", SimilarityTable<Real>::tabulate(layer));
    wall.similarity.rows = similarity_[side].data();
    wall.fixed_friction = static_cast<Real>(source.friction_velocity.value_or(0));
    wall.drag = planes_[2 * side];
    wall.transfer = planes_[2 * side + 1];
    wall.level_start = layout.start_of(wall.level);
  }
}

template class Boundaries<float>;
template class Boundaries<double>;

}  // namespace slabflow
