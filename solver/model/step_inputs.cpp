#include "solver/model/step_inputs.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "kernels/level/column.hpp"
#include "solver/model/requirements.hpp"

namespace slabflow {
namespace {

/// A profile's gradient beside a wall: the gentler of the two nearest, so that a jump has none.
double gradient_beside(const Grid& grid, std::span<const double> profile, int wall) {
  if (grid.nz < 2) return 0;
  const auto above = [&](int k) {
    return (profile[k + 1] - profile[k]) / (grid.z_centre(k + 1) - grid.z_centre(k));
  };
  const int last = grid.nz - 2;
  const double nearest = above(wall == 0 ? 0 : last);
  const double next = above(wall == 0 ? std::min(1, last) : std::max(last - 1, 0));
  return std::clamp(nearest, std::min(next, 0.0), std::max(next, 0.0));
}

/// From -1/2 to 1/2 of a float's last place, spread evenly over successive steps. It follows from
/// the time, so that a resumed run has the same. Stages that build on each other need unrelated
/// ones.
double dither_of(const StepSpan& span, std::size_t stage) {
  if (span.end == span.start) return 0;
  constexpr std::array rates{std::numbers::sqrt2, std::numbers::sqrt3, std::numbers::phi};
  const double turns = rates[stage] * span.end / span.length;
  return 0x1p-23 * (turns - std::round(turns));
}

std::array<double, moment::count> at_each_moment(const Function& function, double z,
                                                 const StepSpan& span) {
  const auto beside = [&](double time, double side) {
    // A formula may be meant for no time past the run's end.
    const double value = function.unchecked({0, 0, z, time + side * hair_at(time)});
    return std::isfinite(value) ? value : function({0, 0, z, time});
  };
  const double start = beside(span.start, 1);
  if (span.end == span.start) return {start, start, start, start, start};
  const double end = beside(span.end, -1);
  const double middle = function({0, 0, z, (span.start + span.end) / 2});
  return {start, end, middle, beside(span.end, 1), middle + (start + end - 2 * middle) / 6};
}

}  // namespace

StepInputs::StepInputs(const Case& setup, const std::vector<double>& offsets,
                       const std::vector<double>& initial_means)
    : fields_(setup.fields.size()),
      profile_values_(static_cast<std::size_t>(setup.grid.nz) *
                      profile_row(FieldProfile::tendency, static_cast<int>(fields_))),
      substeps_(limited_substeps(setup)),
      changing_(wall_at(0, 0)),
      constant_part_(size()) {
  for (int k = 0; k < setup.grid.nz; ++k) heights_.push_back(setup.grid.z_centre(k));

  const auto profile = [&](int row, const Function& function, double offset = 0) {
    include({function, offset, profiles_at(0) + row * heights_.size(), true});
  };
  const Case::Forcing& forcing = setup.forcing;
  profile(profile_row(ForcingProfile::geostrophic_u), forcing.geostrophic_u,
          offsets[field_number::u]);
  profile(profile_row(ForcingProfile::geostrophic_v), forcing.geostrophic_v,
          offsets[field_number::v]);
  profile(profile_row(FieldProfile::tendency, field_number::u), forcing.pressure_gradient);
  if (forcing.subsidence) profile(profile_row(ForcingProfile::subsidence), *forcing.subsidence);

  for (int n = 0; n < static_cast<int>(fields_); ++n) {
    const Case::Field& field = setup.fields[n];
    if (field.tendency) profile(profile_row(FieldProfile::tendency, n), *field.tendency);
    if (field.nudging) {
      profile(profile_row(FieldProfile::nudging_target, n), field.nudging->target, offsets[n]);
      profile(profile_row(FieldProfile::nudging_rate, n), field.nudging->rate);
    }
    include_walls(setup, n, offsets[n],
                  std::span(initial_means).subspan(n * heights_.size(), heights_.size()));
  }
}

void StepInputs::include_walls(const Case& setup, int field, double offset,
                               std::span<const double> means) {
  using Kind = Case::Boundary::Kind;
  for (const int wall : {0, 1}) {
    const Case::Boundary& boundary =
        wall == 0 ? setup.fields[field].bottom : setup.fields[field].top;
    include({boundary.amount, boundary.kind == Kind::value ? offset : 0, wall_at(0, wall) + field});
    // Air that enters through a wall with a value has that value, which the wall's flux sees to.
    const bool sinks = field >= Case::velocities || setup.forcing.subsidence_moves_wind;
    if (!setup.forcing.subsidence || !sinks || boundary.kind == Kind::value) continue;
    // This gradient goes into the forcing's tables, as the profiles do.
    if (boundary.kind == Kind::gradient && boundary.amount.varies_in_time()) changing_ = size();
    include({boundary.kind == Kind::gradient ? boundary.amount
                                             : Function(gradient_beside(setup.grid, means, wall)),
             0, inflow_at(0, wall) + field});
  }
}

void StepInputs::include(const Entry& entry) {
  if (!entry.function.varies_in_time()) {
    add(entry, constant_part_, {});
    return;
  }
  varying_.push_back(entry);
  changing_ = std::max(changing_, entry.is_profile ? size() : profiles_at(0));
}

void StepInputs::add(const Entry& entry, std::span<double> values, const StepSpan& span) const {
  const std::size_t count = entry.is_profile ? heights_.size() : 1;
  const std::size_t stride = entry.is_profile ? profile_values_ : wall_at(1, 0) - wall_at(0, 0);
  const bool by_height = entry.function.varies_vertically();
  std::array<double, moment::count> found{};
  for (std::size_t k = 0; k < count; ++k) {
    if (k == 0 || by_height) found = at_each_moment(entry.function, heights_[k], span);
    for (std::size_t when = 0; when < found.size(); ++when) {
      values[entry.first + when * stride + k] += found[when] - entry.offset;
    }
  }
}

void StepInputs::write(std::span<double> values, const StepSpan& span) const {
  std::copy_n(constant_part_.begin(), values.size(), values.begin());
  const auto set_stage = [&](std::size_t at, double length, std::size_t stage) {
    values[at] = length;
    values[at + 1] = dither_of(span, stage);
  };
  for (const std::size_t stage : {0, 1, 2}) set_stage(step_at(stage), span.length, stage);
  for (const bool last : {false, true})
    set_stage(substep_at(last), span.length / (substeps_ - 1), last ? 2 : 0);
  for (const Entry& entry : varying_) add(entry, values, span);
}

}  // namespace slabflow
