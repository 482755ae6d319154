#include "solver/step/forcing_tables.hpp"

#include <algorithm>
#include <span>

namespace slabflow {
namespace {

constexpr int winds = forced_position(Case::velocities);

template <class Real>
void tabulate_forcing(const Column<Real>& column, Levels levels, FieldForcing<Real>* table) {
  for_each(
      "forcing_table", std::int64_t{column.fields} * levels.count(),
      SLABFLOW_LAMBDA(std::int64_t n) {
        const int field = static_cast<int>(n) / levels.count();
        const int k = levels.begin + static_cast<int>(n) % levels.count();
        table[field * column.nz + k] = FieldForcing<Real>::of(column, field, k);
      });
}

/// Each part is a forced position, counted from `first`.
template <class Real>
struct ForcedValue {
  FieldRange<Real> wind;
  FieldRange<Real> scalars;
  int first;

  SLABFLOW_INLINE Samples<1> operator()(const Cell& cell, int part) const {
    const int field = forced_field(first + part);
    return {(field < field_number::w ? wind[field] : scalars[field])[cell.index]};
  }
};

/// All of `own` if one of the fields is nudged, or else those in the sponge.
Levels levels_with_means(const Case& setup, std::span<const Case::Field> fields, Levels own) {
  if (std::ranges::any_of(fields, [](const auto& field) { return field.nudging.has_value(); }))
    return own;
  const auto& sponge = setup.forcing.sponge;
  int first = own.end;
  while (sponge && !fields.empty() && first > own.begin &&
         setup.grid.z_centre(first - 1) > sponge->start)
    --first;
  return {first, own.end};
}

}  // namespace

template <class Real>
ForcingTables<Real>::ForcingTables(const Model<Real>& model)
    : model_(model),
      wind_levels_(levels_with_means(
          model.setup, std::span(model.setup.fields).first(Case::velocities), model.layout.levels)),
      scalar_levels_(levels_with_means(model.setup,
                                       std::span(model.setup.fields).subspan(Case::velocities),
                                       model.layout.levels)),
      reduction_(model.layout) {
  tabulate_forcing(model.column(), model.layout.levels, model.forcing.data());
}

template <class Real>
bool ForcingTables<Real>::waits_for_projection(const StagePlan& plan) const {
  return wind_levels_.count() > 0 && (plan.ends_step() || model_.setup.forcing.bulk_velocity);
}

template <class Real>
void ForcingTables<Real>::find_means(int first, int count, Levels levels, std::array<int, 2> from,
                                     const Dispatch& dispatch) {
  if (levels.count() == 0) return;
  const Layout& layout = model_.layout;
  const ForcedValue<Real> values{model_.fields(from[0]), model_.fields(from[1]), first};
  dispatch("level_means", bytes_of<Real>(count, layout, levels), [&] {
    reduction_.into<Mean, 1>(model_.means.data() + first * layout.nz, values, levels, count);
  });
}

template <class Real>
void ForcingTables<Real>::update(const StagePlan& plan, bool level_terms, bool every_field,
                                 const Dispatch& dispatch) {
  if (model_.means.size() == 0 && !model_.step_inputs.profiles_change()) return;
  const int scalars = model_.setup.scalar_count();
  const std::array from{waits_for_projection(plan) ? plan.velocity_out : raw_copy,
                        plan.scalars_out};
  if (wind_levels_.begin == scalar_levels_.begin) {
    find_means(0, winds + scalars, wind_levels_, from, dispatch);
  } else {
    find_means(0, winds, wind_levels_, from, dispatch);
    find_means(winds, scalars, scalar_levels_, from, dispatch);
  }
  if (level_terms) {
    dispatch("level_table", 0, [&] {
      model_.tendency_levels.refresh(model_.column(plan.next_stage), model_.layout.levels);
    });
  }
  if (every_field || fused_fields(model_.setup) < model_.field_count) {
    tabulate_for_tracers(plan.next_stage, dispatch);
  }
}

template <class Real>
void ForcingTables<Real>::update_for(const StagePlan& substep, const Dispatch& dispatch) {
  find_means(winds, model_.setup.scalar_count(), scalar_levels_, {0, substep.scalars_in}, dispatch);
  if (scalar_levels_.count() > 0 ||
      (substep.scalars_in == 0 && model_.step_inputs.profiles_change())) {
    tabulate_for_tracers(moment::mean, dispatch);
  }
}

template <class Real>
void ForcingTables<Real>::tabulate_for_tracers(int when, const Dispatch& dispatch) const {
  const Column<Real> column = model_.column(when);
  const Levels levels = model_.layout.levels;
  dispatch("level_table", 0, [&] { tabulate_forcing(column, levels, model_.forcing.data()); });
  const auto& subsidence = model_.setup.forcing.subsidence;
  if (subsidence && subsidence->varies_in_time()) {
    dispatch("level_table", 0, [&] { model_.tracer_levels.refresh(column, levels); });
  }
}

template class ForcingTables<float>;
template class ForcingTables<double>;

}  // namespace slabflow
