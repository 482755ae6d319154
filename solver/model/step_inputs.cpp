#include "solver/model/step_inputs.hpp"

#include <algorithm>

#include "kernels/level/column.hpp"

namespace slabflow {

StepInputs::StepInputs(const Case& setup, const std::vector<double>& offsets)
    : fields_(setup.fields.size()),
      profile_values_(static_cast<std::size_t>(setup.grid.nz) *
                      profile_row(FieldProfile::tendency, static_cast<int>(fields_))),
      constant_part_(size()) {
  for (int k = 0; k < setup.grid.nz; ++k) heights_.push_back(setup.grid.z_centre(k));

  const auto profile = [&](int row, const Function& function, double offset = 0) {
    include({function, offset, profiles_at(0) + row * heights_.size(), profile_values_, true});
  };
  const Case::Forcing& forcing = setup.forcing;
  profile(profile_row(Profile::geostrophic_u), forcing.geostrophic_u, offsets[field_number::u]);
  profile(profile_row(Profile::geostrophic_v), forcing.geostrophic_v, offsets[field_number::v]);
  profile(profile_row(FieldProfile::tendency, field_number::u), forcing.pressure_gradient);
  if (forcing.subsidence) profile(profile_row(Profile::subsidence), *forcing.subsidence);

  for (int n = 0; n < static_cast<int>(fields_); ++n) {
    const Case::Field& field = setup.fields[n];
    if (field.tendency) profile(profile_row(FieldProfile::tendency, n), *field.tendency);
    if (field.nudging) {
      profile(profile_row(FieldProfile::nudging_target, n), field.nudging->target, offsets[n]);
      profile(profile_row(FieldProfile::nudging_rate, n), field.nudging->rate);
    }
    for (const int wall : {0, 1}) {
      const Case::Boundary& boundary = wall == 0 ? field.bottom : field.top;
      const double offset = boundary.kind == Case::Boundary::Kind::value ? offsets[n] : 0;
      include({boundary.amount, offset, wall_at(0, wall) + n, 2 * fields_, false});
    }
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
  for (std::size_t stage = 0; stage < stage_count; ++stage) {
    for (std::size_t k = 0; k < count; ++k) {
      values[entry.first + stage * entry.stage_stride + k] +=
          entry.function({0, 0, heights_[k], span.stage_times()[stage]}) - entry.offset;
    }
  }
}

void StepInputs::write(std::span<double> values, const StepSpan& span) const {
  std::copy_n(constant_part_.begin(), values.size(), values.begin());
  values[0] = span.length;
  for (const Entry& entry : varying_) add(entry, values, span);
}

}  // namespace slabflow
