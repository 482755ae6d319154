#include "solver/step/stage_kernels.hpp"

#include <algorithm>

#include "kernels/physics/features.hpp"
#include "kernels/pressure/divergence.hpp"

namespace slabflow {
namespace {

/// The scalars that the fused kernel leaves to the tracer kernel.
std::vector<TracerGroup> tracer_groups_of(const Case& setup) {
  const unsigned features = features_of(setup);
  const int fused = (features & feature::fused_scalars) != 0 ? setup.thermodynamic_count() : 0;
  std::vector<TracerGroup> groups;
  for (int n = fused; n < setup.scalar_count(); ++n) {
    const unsigned scheme = setup.scalar(n).limited ? feature::limiter : features & feature::upwind;
    if (groups.empty() || groups.back().features != scheme) {
      groups.push_back({scheme, Case::velocities + n, 0});
    }
    ++groups.back().count;
  }
  return groups;
}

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

/// The walls on this rank that `wanted(side)` picks.
template <class Real, class Wanted>
WallArguments<Real> wall_arguments(const Model<Real>& model, const Flow<Real>& flow, int stage,
                                   const Wanted& wanted) {
  WallArguments<Real> arguments{model.layout, model.constants, flow, {}, 0};
  for (const int side : {0, 1}) {
    const Wall<Real> wall = model.wall(side, stage);
    if (model.layout.levels.holds(wall.level) && wanted(side)) {
      arguments.walls[arguments.count++] = wall;
    }
  }
  return arguments;
}

}  // namespace

template <class Real>
StageKernels<Real>::StageKernels(const Model<Real>& model, Peaks* peaks)
    : model_(model),
      peaks_(peaks),
      tracer_groups_(tracer_groups_of(model.setup)),
      projection_(model),
      reduction_(model.layout) {
  tabulate_forcing(model.column(), model.layout.levels, model.forcing.data());
}

template <class Real>
Peaks* StageKernels<Real>::peaks_for(const StagePlan& plan) const {
  return plan.velocity_out == 0 ? peaks_ : nullptr;
}

template <class Real>
template <class Level>
Slab<Level> StageKernels<Real>::slab(const LevelTable<Level>& table, Levels levels,
                                     const StagePlan& plan) const {
  return {model_.layout, levels,         options_, model_.column(plan.stage),
          table.rows(),  peaks_for(plan)};
}

template <class Real>
void StageKernels<Real>::list_velocity_halos(int copy) {
  for (int n = 0; n < Case::velocities; ++n) {
    exchange_.add_halo(model_.layout, model_.fields(copy)[n],
                       copy == raw_copy ? 1 : model_.layout.halo);
  }
  if (copy != raw_copy && (model_.features & feature::closure) != 0) {
    exchange_.add_halo(model_.layout, model_.eddy_viscosity(), 1);
  }
}

template <class Real>
void StageKernels<Real>::list_scalar_halos(int copy) {
  for (int n = Case::velocities; n < model_.field_count; ++n) {
    exchange_.add_halo(model_.layout, model_.fields(copy)[n], model_.layout.halo);
  }
}

template <class Real>
bool StageKernels<Real>::forcing_needs_wind() const {
  const auto& fields = model_.setup.fields;
  return fields[field_number::u].nudging || fields[field_number::v].nudging;
}

template <class Real>
void StageKernels<Real>::update_forcing(const StagePlan& plan, bool all_tables,
                                        const Dispatch& dispatch) {
  const Layout& layout = model_.layout;
  const bool has_means = model_.means.size() > 0;
  if (!has_means && !model_.step_inputs.profiles_change()) return;

  if (has_means) {
    const auto find_means = [&](int copy, int first, int count, Levels levels) {
      dispatch("level_means", bytes_of<Real>(count, layout, levels), [&] {
        const StoredValue<Real> values{{model_.fields(copy)[first], model_.fields().stride}};
        reduction_.into<Mean, 1>(model_.means.data() + first * layout.nz, values, levels, count);
      });
    };
    if (forcing_needs_wind()) find_means(plan.velocity_out, field_number::u, 2, layout.levels);
    // Subsidence looks one level into the halo.
    const Levels wide{std::max(layout.levels.begin - 1, 0),
                      std::min(layout.levels.end + 1, layout.nz)};
    const int scalars = model_.setup.scalar_count();
    if (scalars > 0) find_means(plan.scalars_out, Case::velocities, scalars, wide);
  }

  const Column<Real> column = model_.column(plan.next_stage);
  if (all_tables || options_.strategy == Strategy::precompute) {
    dispatch("level_table", 0, [&] { model_.tendency_levels.refresh(column, layout.levels); });
  }
  if (all_tables || !tracer_groups_.empty()) {
    dispatch("level_table", 0,
             [&] { tabulate_forcing(column, layout.levels, model_.forcing.data()); });
  }
}

template <class Real>
std::vector<TracerArguments<Real>> StageKernels<Real>::tracer_arguments(
    const StagePlan& plan) const {
  std::vector<TracerArguments<Real>> arguments;
  arguments.reserve(tracer_groups_.size());
  for (const TracerGroup& group : tracer_groups_) {
    arguments.push_back({model_.constants,
                         {static_cast<Real>(plan.weight), model_.inputs.data()},
                         model_.flow(plan.velocity_in),
                         group,
                         model_.fields(),
                         model_.fields(plan.scalars_in),
                         model_.fields(plan.scalars_out),
                         model_.forcing.data(),
                         model_.layout.nz});
  }
  return arguments;
}

template <class Real>
Slab<TracerLevel<Real>> StageKernels<Real>::tracer_slab(Levels levels) const {
  return slab(model_.tracer_levels, levels, stages[0]);
}

template <class Real>
double StageKernels<Real>::tracer_bytes(const TracerGroup& group, const StagePlan& plan,
                                        Levels levels) const {
  return bytes_of<Real>(4 + group.count * (plan.stage == 0 ? 2 : 3), model_.layout, levels);
}

template <class Real>
void StageKernels<Real>::advance_fields(const StagePlan& plan, const Dispatch& dispatch) {
  const unsigned features = model_.features;
  const int fused =
      Case::velocities +
      ((features & feature::fused_scalars) != 0 ? model_.setup.thermodynamic_count() : 0);
  TendencyArguments<Real> arguments{model_.constants,
                                    {static_cast<Real>(plan.weight), model_.inputs.data()},
                                    model_.flow(plan.velocity_in, plan.scalars_in),
                                    model_.flow()};
  for (int n = 0; n < fused; ++n) {
    arguments.next[n] = model_.fields(n < Case::velocities ? raw_copy : plan.scalars_out)[n];
  }
  const int words =
      fused * (plan.stage == 0 ? 2 : 3) + ((features & feature::closure) != 0 ? 1 : 0);

  list_velocity_halos(plan.velocity_in);
  exchange_.overlap(model_.layout, model_.layout.halo, [&](Levels levels) {
    dispatch("tendency", bytes_of<Real>(words, model_.layout, levels), [&] {
      advance_flow(features, arguments, slab(model_.tendency_levels, levels, plan));
    });
    for (const TracerArguments<Real>& tracers : tracer_arguments(plan)) {
      dispatch("tracers", tracer_bytes(tracers.group, plan, levels),
               [&] { advance_tracers(tracers, slab(model_.tracer_levels, levels, plan)); });
    }
  });
}

template <class Real>
void StageKernels<Real>::apply_walls(const StagePlan& plan, const Dispatch& dispatch) {
  const WallFluxArguments<Real> arguments{
      wall_arguments(model_, model_.flow(plan.velocity_in, plan.scalars_in), plan.stage,
                     [&](int side) { return model_.boundaries.has_fluxes(side); }),
      {static_cast<Real>(plan.weight), model_.inputs.data()},
      model_.tendency_levels.rows(),
      model_.field_count,
      model_.fields(plan.scalars_in),
      model_.fields(raw_copy),
      model_.fields(plan.scalars_out)};
  if (arguments.count == 0) return;
  dispatch("wall_fluxes",
           bytes_of<Real>(3 * (model_.field_count - 1), model_.layout, {0, arguments.count}),
           [&] { add_wall_fluxes(arguments); });
}

template <class Real>
void StageKernels<Real>::find_potential(const StagePlan& plan, const Dispatch& dispatch) {
  list_velocity_halos(raw_copy);
  list_scalar_halos(plan.scalars_out);
  const auto divergence = [&](Levels levels, Real* result) {
    dispatch("divergence", bytes_of<Real>(4, model_.layout, levels), [&] {
      compute_divergence(model_.constants.spacing, model_.flow(raw_copy).velocity,
                         projection_.source_scale(), result,
                         slab(model_.tendency_levels, levels, plan));
    });
  };
  projection_.solve(divergence, exchange_, dispatch);
}

template <class Real>
void StageKernels<Real>::correct(const StagePlan& plan, const Dispatch& dispatch) {
  projection_.find_bulk_shift(model_.fields(raw_copy)[field_number::u], dispatch);
  const FieldRange<Real> next = model_.fields(plan.velocity_out);
  const CorrectionArguments<Real> arguments{model_.constants,
                                            model_.flow(raw_copy, plan.scalars_out),
                                            {model_.potential()},
                                            projection_.bulk_shift(),
                                            {next[0], next[1], next[2], model_.eddy_viscosity()}};
  const bool closure = (model_.features & feature::closure) != 0;
  const int words = closure ? 8 + model_.setup.thermodynamic_count() : 7;

  exchange_.add_halo(model_.layout, model_.potential(), 1);
  exchange_.overlap(model_.layout, 1, [&](Levels levels) {
    dispatch(
        closure ? "viscosity" : "correction", bytes_of<Real>(words, model_.layout, levels), [&] {
          correct_flow(model_.features, arguments, slab(model_.viscosity_levels, levels, plan));
        });
  });
}

template <class Real>
void StageKernels<Real>::update_surface_layer(const StagePlan& plan, const Dispatch& dispatch) {
  const SurfaceLayerArguments<Real> arguments{
      wall_arguments(model_, model_.flow(plan.velocity_out, plan.scalars_out), plan.next_stage,
                     [&](int side) { return model_.boundaries.is_rough(side); }),
      model_.features, model_.viscosity_levels.rows(), model_.eddy_viscosity(), peaks_for(plan)};
  if (arguments.count == 0) return;
  dispatch("surface_layer", bytes_of<Real>(7, model_.layout, {0, arguments.count}),
           [&] { solve_surface_layer(arguments); });
}

template <class Real>
void StageKernels<Real>::exchange_velocity() {
  list_velocity_halos(0);
  exchange_.complete();
}

template <class Real>
void StageKernels<Real>::exchange_scalars() {
  list_scalar_halos(0);
  exchange_.complete();
}

template <class Real>
void StageKernels<Real>::exchange_potential() {
  exchange_.add_halo(model_.layout, model_.potential(), 1);
  exchange_.complete();
}

template class StageKernels<float>;
template class StageKernels<double>;

}  // namespace slabflow
