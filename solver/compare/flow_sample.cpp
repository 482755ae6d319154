#include "solver/compare/flow_sample.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "mesh/ranks.hpp"

namespace slabflow::comparison {
namespace {

constexpr std::int64_t max_whole_cells = 1 << 19;

std::vector<Region> regions_of(const Grid& grid, Levels levels) {
  const Region whole{{0, grid.nx}, {0, grid.ny}, levels};
  if (grid.cells() <= max_whole_cells) return {whole};
  std::vector<Region> planes;
  for (Levels Region::* const axis : {&Region::x, &Region::y, &Region::z}) {
    const auto [begin, end] = whole.*axis;
    for (const int index : {begin, (begin + end) / 2, end - 1}) {
      planes.emplace_back(whole).*axis = {index, index + 1};
    }
  }
  return planes;
}

/// Round-off follows the size of what is stored, which is the departure from `offset`. Adding the
/// offset back costs a few digits as well.
double scale_of(const std::vector<double>& values, double offset) {
  double scale = 1e-4 * std::abs(offset);
  for (const double value : values) scale = std::max(scale, std::abs(value - offset));
  ranks::max({&scale, 1});
  return scale;
}

double largest_gap(const std::vector<double>& these, const std::vector<double>& those) {
  double largest = 0;
  for (std::size_t n = 0; n < these.size(); ++n) {
    const double gap = std::abs(these[n] - those[n]);
    if (std::isnan(gap)) return std::numeric_limits<double>::infinity();
    largest = std::max(largest, gap);
  }
  return largest;
}

constexpr const char* cloud_name = "the particles";  // which no field can be called

/// Where the cloud is and how far it has spread, along each axis.
std::vector<double> cloud_shape(Simulation& simulation) {
  std::vector<double> shape;
  for (const output::Variable& variable : simulation.statistics()) {
    if (!variable.name.starts_with("particle_")) continue;
    if (variable.units == "m") shape.push_back(variable.values.front());
    if (variable.units == "m2") shape.push_back(std::sqrt(variable.values.front()));
  }
  return shape;
}

}  // namespace

FlowSample::FlowSample(Simulation& simulation, const Case& setup)
    : regions_(regions_of(setup.grid, simulation.levels())) {
  for (const Case::Field& field : setup.fields) {
    Field& sample = fields_.emplace_back(Field{field.name, read(simulation, field.name)});
    sample.scale = scale_of(sample.values, simulation.state_offset(field.name));
  }
  share_velocity_scale(setup.physics.thermodynamics, simulation.time());
  if (setup.particles) {
    const Grid& grid = setup.grid;
    fields_.push_back({cloud_name, cloud_shape(simulation),
                       std::max({grid.length_x, grid.length_y, grid.height()})});
  }
}

/// The pressure spreads round-off over all three components. It also cancels the buoyancy of a
/// fluid at rest, whose whole velocity is then the round-off of the speed that buoyancy alone would
/// give.
void FlowSample::share_velocity_scale(Thermodynamics thermodynamics, double time) {
  constexpr double buoyancy_per_kelvin = 0.03;
  constexpr double share_of_buoyant_speed = 0.01;
  const auto velocities = std::span(fields_).first(Case::velocities);
  double scale = 0;
  if (thermodynamics != Thermodynamics::none) {
    const double unit = thermodynamics == Thermodynamics::buoyancy ? 1 : buoyancy_per_kelvin;
    scale = share_of_buoyant_speed * unit * fields_[Case::velocities].scale * time;
  }
  for (const Field& component : velocities) scale = std::max(scale, component.scale);
  for (Field& component : velocities) component.scale = scale;
}

std::vector<double> FlowSample::read(Simulation& simulation, const std::string& name) const {
  if (name == cloud_name) return cloud_shape(simulation);
  std::vector<double> values;
  for (const Region& region : regions_) {
    const output::Array array = simulation.field({name, region, Precision::float64, true});
    const auto piece = array.as<const double>();
    values.insert(values.end(), piece.begin(), piece.end());
  }
  return values;
}

Difference FlowSample::difference(Simulation& simulation) const {
  Difference worst;
  for (const Field& field : fields_) {
    double gap = largest_gap(field.values, read(simulation, field.name));
    ranks::max({&gap, 1});
    if (gap == 0) continue;
    const double relative = std::isinf(gap) ? gap : gap / field.scale;
    if (relative > worst.relative) worst = {field.name, relative};
  }
  return worst;
}

}  // namespace slabflow::comparison
