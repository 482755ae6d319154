#include "solver/step/field_copier.hpp"

#include <map>

#include "kernels/physics/velocity_gradient.hpp"
#include "solver/model/units.hpp"

namespace slabflow {
namespace {

enum class Quantity : std::uint8_t { stored, centred_wind, pressure, vorticity, q_criterion, ql };

/// Writes straight into pinned memory, so the device needs no room for a copy.
template <class Real>
struct Extract {
  Layout layout;
  Region region;
  HorizontalSpacing<Real> spacing;
  Flow<Real> flow;
  const ViscosityLevel<Real>* levels = nullptr;
  Quantity quantity = Quantity::stored;
  const Real* field = nullptr;
  int first_component = 0;
  int components = 1;
  std::array<double, 3> offsets{};  ///< by component
  const double* level_means = nullptr;
  double scale = 1;
  bool single = false;
  void* target = nullptr;

  [[nodiscard]] SLABFLOW_INLINE double value(const Cell& cell, int component) const {
    const Centre centre{cell};
    const ViscosityLevel<Real>& level = levels[cell.k];
    const Geometry<ViscosityLevel<Real>> grid{spacing, level};
    const auto& [u, v, w] = flow.velocity;
    switch (quantity) {
      case Quantity::centred_wind:
        if (component == 0) return u.near(centre);
        return component == 1 ? v.near(centre) : w.near(centre);
      case Quantity::pressure:
        return (field[cell.index] - level_means[cell.k]) * scale;
      case Quantity::vorticity:
        return vorticity_magnitude(grid, flow.velocity, centre);
      case Quantity::q_criterion:
        return q_criterion(grid, flow.velocity, centre);
      case Quantity::ql:
        return condense(level.centre_air, flow.heat(centre), flow.water(centre)).water;
      case Quantity::stored:
        break;
    }
    return field[cell.index];
  }

  SLABFLOW_INLINE void operator()(std::int64_t n) const {
    const auto number = static_cast<int>(components == 1 ? n : n / 3);
    const int component = first_component + static_cast<int>(n - std::int64_t{components} * number);
    const int row = number / region.x.count();
    const Cell cell = layout.cell(region.x.begin + number % region.x.count(),
                                  region.y.begin + row % region.y.count(),
                                  region.z.begin + row / region.y.count());
    const double found = value(cell, component);
    // Adding a zero would lose the sign of a zero, and a checkpoint keeps every bit.
    const double result = offsets[component] == 0 ? found : found + offsets[component];
    if (single) {
      static_cast<float*>(target)[n] = static_cast<float>(result);
    } else {
      static_cast<double*>(target)[n] = result;
    }
  }
};

template <class Real>
output::Array extract(Extract<Real> how, output::Array array, PinnedPool& pool) {
  const Region& region = how.region;
  array.components = how.components;
  array.count = static_cast<std::size_t>(region.x.count()) * region.y.count() * region.z.count() *
                how.components;
  array.data = pool.lend(array.count * output::size_of(array.number));
  how.single = array.number == output::Number::float32;
  how.target = array.data.get();
  for_each("snapshot", static_cast<std::int64_t>(array.count), how);
  device().fence();
  return array;
}

template <class Real, class Source>
void insert(const Layout& layout, const Source* values, double shift, Real* field) {
  for_each(
      "set_state", layout.cells_in(layout.levels), SLABFLOW_LAMBDA(std::int64_t n) {
        const auto value = static_cast<Real>(shift == 0 ? values[n] : values[n] + shift);
        layout.store(field, layout.nth_cell(n, layout.levels.begin), value);
      });
  device().fence();
}

template <class Real>
Extract<Real> extraction(const Model<Real>& model, const Region& region) {
  return {model.layout, region, model.constants.spacing, model.flow(),
          model.viscosity_levels.rows()};
}

template <class Real>
std::string units_of(const Model<Real>& model, const std::string& name) {
  static const std::map<std::string, Units> derived{
      {"velocity", units::speed}, {"pressure", units::energy},
      {"vorticity", units::rate}, {"q_criterion", units::rate * units::rate},
      {"ql", units::none},        {"eddy_viscosity", units::speed * units::length}};
  const int number = model.number_of(name);
  return (number < 0 ? derived.at(name) : units::of_field(model.setup, number)).text();
}

output::Number number_for(bool single) {
  return single ? output::Number::float32 : output::Number::float64;
}

}  // namespace

template <class Real>
Real* FieldCopier<Real>::stored(const std::string& name) const {
  if (name == "eddy_viscosity") return model_.eddy_viscosity();
  const int number = model_.number_of(name);
  if (number < 0) throw std::invalid_argument("there is no field named " + name);
  return model_.fields()[number];
}

template <class Real>
double FieldCopier<Real>::offset_of(const std::string& name) const {
  const int number = model_.number_of(name);
  return number < 0 ? 0 : model_.offsets[number];
}

template <class Real>
output::Array FieldCopier<Real>::field(const FieldRequest& request, double pressure_step) {
  static const std::map<std::string, Quantity> derived{{"velocity", Quantity::centred_wind},
                                                       {"pressure", Quantity::pressure},
                                                       {"vorticity", Quantity::vorticity},
                                                       {"q_criterion", Quantity::q_criterion},
                                                       {"ql", Quantity::ql}};
  const std::string& name = request.name;
  const int number = model_.number_of(name);
  Extract<Real> how = extraction(model_, request.region);
  if (derived.contains(name)) {
    how.quantity = derived.at(name);
    if (name == "velocity") how.components = 3;
  } else if (number >= 0 && number < Case::velocities && !request.on_faces) {
    how.quantity = Quantity::centred_wind;
    how.first_component = number;
  } else {
    how.field = stored(name);
    how.offsets[0] = offset_of(name);
  }
  if (how.quantity == Quantity::centred_wind) {
    std::copy_n(model_.offsets.begin(), Case::velocities, how.offsets.begin());
  }

  DeviceArray<double> level_means;
  if (how.quantity == Quantity::pressure) {
    LevelReduction reduction(model_.layout);
    level_means = to_device("mean pressure",
                            reduction.to_host<Mean, 1>(StoredValue<Real>{{model_.potential()}}));
    how.field = model_.potential();
    how.level_means = level_means.data();
    how.scale = 1 / pressure_step;
  }
  output::Array array;
  array.name = name;
  array.units = units_of(model_, name);
  array.number = number_for(request.precision == Precision::float32);
  return extract(how, array, pool_);
}

template <class Real>
output::Array FieldCopier<Real>::state(const std::string& name, Levels levels) {
  const Layout& layout = model_.layout;
  Extract<Real> how = extraction(model_, {{0, layout.nx}, {0, layout.ny}, levels});
  how.field = stored(name);
  output::Array array;
  array.name = name;
  array.units = units_of(model_, name);
  array.number = number_for(std::is_same_v<Real, float>);
  return extract(how, array, pool_);
}

template <class Real>
void FieldCopier<Real>::set_state(const output::Array& values, double offset) {
  const Layout& layout = model_.layout;
  if (std::cmp_not_equal(values.count, layout.cells_in(layout.levels))) {
    throw std::invalid_argument(values.name + " does not have one value for each cell");
  }
  const std::size_t bytes = values.count * output::size_of(values.number);
  const std::shared_ptr<void> pinned = pool_.lend(bytes);
  std::memcpy(pinned.get(), values.data.get(), bytes);
  const double shift = offset - offset_of(values.name);
  if (values.number == output::Number::float32) {
    insert(layout, static_cast<const float*>(pinned.get()), shift, stored(values.name));
  } else {
    insert(layout, static_cast<const double*>(pinned.get()), shift, stored(values.name));
  }
}

template class FieldCopier<float>;
template class FieldCopier<double>;

}  // namespace slabflow
