#include "solver/step/floors.hpp"

#include <algorithm>

#include "kernels/level/column.hpp"

namespace slabflow {

Drains drains_of(const Case& setup, int field, const StepInputs& inputs,
                 std::span<const double> values) {
  using Kind = Case::Boundary::Kind;
  const Grid& grid = setup.grid;
  const Case::Field& scalar = setup.fields[field];
  const double length = values[StepInputs::step_at()];
  Drains drains{std::vector<double>(grid.nz)};
  std::vector<double> rates(grid.nz);
  for (const int when : {moment::start, moment::middle, moment::end}) {
    const auto profile = [&](int row, int k) {
      return inputs.read(values, inputs.profiles_at(when) + row * grid.nz + k);
    };
    for (int k = 0; k < grid.nz; ++k) {
      rates[k] = scalar.tendency ? -profile(profile_row(FieldProfile::tendency, field), k) : 0;
      drains.prescribed |= rates[k] > 0;
      if (!scalar.nudging || profile(profile_row(FieldProfile::nudging_rate, field), k) == 0)
        continue;
      drains.nudged = true;
      drains.least_imposed = std::min(drains.least_imposed,
                                      profile(profile_row(FieldProfile::nudging_target, field), k));
    }
    for (const int wall : {0, 1}) {
      const int k = wall == 0 ? 0 : grid.nz - 1;
      const double inward = wall == 0 ? 1 : -1;
      const double amount = inputs.read(values, inputs.wall_at(when, wall) + field);
      const Kind kind = (wall == 0 ? scalar.bottom : scalar.top).kind;
      if (kind == Kind::value) drains.least_imposed = std::min(drains.least_imposed, amount);
      // What a gradient lets out depends on the eddies, and has no bound here.
      const double outflow = kind == Kind::flux ? -inward * amount / grid.dz(k)
                             : kind == Kind::gradient && inward * amount > 0 ? INFINITY
                                                                             : 0;
      drains.prescribed |= outflow > 0;
      const double velocity = profile(profile_row(ForcingProfile::subsidence), k);
      const double gradient = inputs.read(values, inputs.inflow_at(when, wall) + field);
      rates[k] += outflow + (inward * velocity > 0 ? velocity * gradient : 0);
    }
    for (int k = 0; k < grid.nz; ++k) {
      if (rates[k] > 0) drains.by_level[k] = std::max(drains.by_level[k], rates[k] * length);
    }
  }
  return drains;
}

double floor_of(const Drains& drains, double background, double standing, bool is_water) {
  // Nudging lowers all of a level alike, and so may take its background lower than the target.
  const bool untouched = !drains.nudged && std::ranges::max(drains.by_level) == 0;
  if (standing == standing::on_background && untouched && !drains.prescribed &&
      drains.least_imposed >= background) {
    return background;
  }
  const bool may_be_negative =
      standing == standing::negative || drains.prescribed || drains.least_imposed < 0;
  return is_water || !may_be_negative ? 0 : no_floor;
}

}  // namespace slabflow
