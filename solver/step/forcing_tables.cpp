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

/// Each part is a forced position, counted from `first`. A mean goes straight into both tables.
template <class Real>
struct ForcedValue {
  FieldRange<Real> wind;
  FieldRange<Real> scalars;
  int first;
  Column<Real> column;
  TendencyLevel<Real>* level_terms;
  FieldForcing<Real>* table;

  SLABFLOW_INLINE Samples<1> operator()(const Cell& cell, int part) const {
    const int field = forced_field(first + part);
    return {(field < field_number::w ? wind[field] : scalars[field])[cell.index]};
  }

  SLABFLOW_INLINE void sequel(int part, int k) const {
    const int field = forced_field(first + part);
    const auto forcing = FieldForcing<Real>::of(column, field, k);
    table[field * column.nz + k] = forcing;
    level_terms[k].set(field, forcing);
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

// The terms named here change only with the profiles, or are set by the kernel that finds the
// means. Nothing is known of any other that varies, so it is computed again at every stage.
template <class Real>
constexpr bool tendency_always_varies =
    TendencyLevel<Real>::template varies_beyond<Subsidence<Real>, LargeScale<Real>>;
template <class Real>
constexpr bool tracers_always_vary = TracerLevel<Real>::template varies_beyond<Subsidence<Real>>;
static_assert(!ViscosityLevel<double>::varies_beyond<>,
              "the closure runs before the means are found, so its level terms cannot vary");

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
bool ForcingTables<Real>::waits_for_projection(const StageCopies& plan) const {
  return plan.ends_step() || (wind_levels_.count() > 0 && model_.setup.forcing.bulk_velocity);
}

template <class Real>
void ForcingTables<Real>::find_means(int first, int count, Levels levels, const StageCopies& plan,
                                     const Dispatch& dispatch) {
  if (levels.count() == 0) return;
  const Layout& layout = model_.layout;
  const bool waits = waits_for_projection(plan);
  const ForcedValue<Real> values{model_.fields(waits ? plan.velocity_out : raw_copy),
                                 model_.fields(plan.scalars_out),
                                 first,
                                 model_.column(plan.next_stage),
                                 model_.tendency_levels.rows(),
                                 model_.forcing.data()};
  dispatch("level_means", bytes_of<Real>(count, layout, levels), [&] {
    reduction_.into<Mean, 1>(model_.means.data() + first * layout.nz, values, levels, count);
  });
}

template <class Real>
void ForcingTables<Real>::update(const StageCopies& plan, Strategy strategy, bool all_tables,
                                 const Dispatch& dispatch) {
  const int scalars = model_.setup.scalar_count();
  if (wind_levels_.begin == scalar_levels_.begin) {
    find_means(0, winds + scalars, wind_levels_, plan, dispatch);
  } else {
    find_means(0, winds, wind_levels_, plan, dispatch);
    find_means(winds, scalars, scalar_levels_, plan, dispatch);
  }
  const bool stale = model_.step_inputs.profiles_change() || tendency_always_varies<Real>;
  if (stale && (all_tables || strategy == Strategy::precompute)) {
    dispatch("level_table", 0, [&] {
      model_.tendency_levels.refresh(model_.column(plan.next_stage), model_.layout.levels);
    });
  }
  if (all_tables || fused_fields(model_.setup) < model_.field_count) {
    tabulate_for_tracers(plan.next_stage, dispatch);
  }
}

template <class Real>
void ForcingTables<Real>::update_for(const StageCopies& substep, const Dispatch& dispatch) {
  StageCopies before = substep;
  before.scalars_out = substep.scalars_in;
  find_means(winds, model_.setup.scalar_count(), scalar_levels_, before, dispatch);
  if (substep.scalars_in == 0 || tracers_always_vary<Real>) {
    tabulate_for_tracers(moment::mean, dispatch);
  }
}

template <class Real>
void ForcingTables<Real>::tabulate_for_tracers(int when, const Dispatch& dispatch) const {
  const Column<Real> column = model_.column(when);
  const Levels levels = model_.layout.levels;
  if (model_.step_inputs.profiles_change()) {
    dispatch("level_table", 0, [&] { tabulate_forcing(column, levels, model_.forcing.data()); });
  }
  const auto& subsidence = model_.setup.forcing.subsidence;
  if ((subsidence && subsidence->varies_in_time()) || tracers_always_vary<Real>) {
    dispatch("level_table", 0, [&] { model_.tracer_levels.refresh(column, levels); });
  }
}

template class ForcingTables<float>;
template class ForcingTables<double>;

}  // namespace slabflow
