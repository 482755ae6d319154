#include "solver/step/stage_kernels.hpp"

#include "kernels/physics/features.hpp"
#include "kernels/pressure/divergence.hpp"

namespace slabflow {
namespace {

/// The scalars that the fused kernel leaves to the tracer kernel.
std::vector<TracerGroup> tracer_groups_of(const Case& setup) {
  std::vector<TracerGroup> groups;
  for (int field = fused_fields(setup); field < std::ssize(setup.fields); ++field) {
    const unsigned scheme = scheme_of(setup, field);
    if (groups.empty() || groups.back().features != scheme) groups.push_back({scheme, field, 0});
    ++groups.back().count;
  }
  return groups;
}

/// The limited scalars' own substeps take the place of their last stage.
bool advances(const StageCopies& plan, bool limited) {
  return limited ? plan.stage != moment::middle : plan.stage != moment::mean;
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
      projection_(model) {}

template <class Real>
Peaks* StageKernels<Real>::peaks_for(const StageCopies& plan) const {
  return plan.ends_step() ? peaks_ : nullptr;
}

template <class Real>
Stage<Real> StageKernels<Real>::stage(const StageCopies& plan) const {
  const auto length = plan.stage == moment::mean ? StepInputs::substep_at(plan.ends_step())
                                                 : StepInputs::step_at(plan.stage);
  return {static_cast<Real>(plan.weight), model_.inputs.data() + length};
}

template <class Real>
template <class Level>
Slab<Level> StageKernels<Real>::slab(const LevelTable<Level>& table, Levels levels,
                                     const StageCopies& plan) const {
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
std::vector<TracerArguments<Real>> StageKernels<Real>::tracer_arguments(
    const StageCopies& plan) const {
  std::vector<TracerArguments<Real>> arguments;
  arguments.reserve(tracer_groups_.size());
  const Carrier<Real> carrier{model_.flow(plan.velocity_in).velocity, {model_.eddy_viscosity()}};
  for (const TracerGroup& group : tracer_groups_) {
    if (!advances(plan, group.features == feature::limiter)) continue;
    arguments.push_back({model_.constants, stage(plan), carrier, group, model_.fields(),
                         model_.fields(plan.scalars_in), model_.fields(plan.scalars_out),
                         model_.forcing.data(), model_.layout.nz, model_.floors()});
  }
  return arguments;
}

template <class Real>
Slab<TracerLevel<Real>> StageKernels<Real>::tracer_slab(Levels levels) const {
  return slab(model_.tracer_levels, levels, stages[0]);
}

template <class Real>
double StageKernels<Real>::tracer_bytes(const TracerGroup& group, const StageCopies& plan,
                                        Levels levels) const {
  return bytes_of<Real>(4 + group.count * (plan.scalars_in == 0 ? 2 : 3), model_.layout, levels);
}

template <class Real>
void StageKernels<Real>::advance_fields(const StageCopies& plan, const Dispatch& dispatch) {
  const unsigned features = model_.features;
  const int fused = fused_fields(model_.setup);
  TendencyArguments<Real> arguments{model_.constants, stage(plan),
                                    model_.flow(plan.velocity_in, plan.scalars_in), model_.flow()};
  for (int n = 0; n < fused; ++n) {
    arguments.next[n] = model_.fields(n < Case::velocities ? raw_copy : plan.scalars_out)[n];
  }
  const int words =
      fused * (plan.scalars_in == 0 ? 2 : 3) + ((features & feature::closure) != 0 ? 1 : 0);

  list_velocity_halos(plan.velocity_in);
  exchange_.overlap(model_.layout, model_.layout.halo, [&](Levels levels) {
    dispatch("tendency", bytes_of<Real>(words, model_.layout, levels), [&] {
      advance_flow(features, arguments, slab(model_.tendency_levels, levels, plan));
    });
    run_tracers(plan, levels, dispatch);
  });
}

template <class Real>
void StageKernels<Real>::run_tracers(const StageCopies& plan, Levels levels,
                                     const Dispatch& dispatch) {
  for (const TracerArguments<Real>& tracers : tracer_arguments(plan)) {
    dispatch("tracers", tracer_bytes(tracers.group, plan, levels),
             [&] { advance_tracers(tracers, slab(model_.tracer_levels, levels, plan)); });
  }
}

template <class Real>
void StageKernels<Real>::advance_limited(const StageCopies& substep, const Dispatch& dispatch) {
  const Layout& layout = model_.layout;
  for (int field = 0; substep.scalars_in != 0 && field < model_.field_count; ++field) {
    if (!model_.setup.fields[field].limited) continue;
    exchange_.add_halo(layout, model_.fields(substep.scalars_in)[field], layout.halo);
  }
  exchange_.overlap(layout, layout.halo,
                    [&](Levels levels) { run_tracers(substep, levels, dispatch); });
  apply_walls(substep, dispatch);
}

template <class Real>
void StageKernels<Real>::apply_walls(const StageCopies& plan, const Dispatch& dispatch) {
  const int end = forced_position(model_.field_count);
  const auto is_due = [&](int position) {
    return advances(plan, model_.setup.fields[forced_field(position)].limited);
  };
  for (int first = 0; first < end; ++first) {
    int count = 0;
    while (first + count < end && is_due(first + count)) ++count;
    if (count > 0) apply_walls(plan, first, count, dispatch);
    first += count;
  }
}

template <class Real>
void StageKernels<Real>::apply_walls(const StageCopies& plan, int first, int count,
                                     const Dispatch& dispatch) {
  const WallFluxArguments<Real> arguments{
      wall_arguments(model_, model_.flow(plan.velocity_in, plan.scalars_in), plan.stage,
                     [&](int side) { return model_.boundaries.has_fluxes(side); }),
      stage(plan),
      model_.tendency_levels.rows(),
      first,
      count,
      model_.fields(plan.scalars_in),
      model_.fields(raw_copy),
      model_.fields(plan.scalars_out)};
  if (arguments.count == 0) return;
  dispatch("wall_fluxes", bytes_of<Real>(3 * count, model_.layout, {0, arguments.count}),
           [&] { add_wall_fluxes(arguments); });
}

template <class Real>
void StageKernels<Real>::find_potential(const StageCopies& plan, const Dispatch& dispatch) {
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
void StageKernels<Real>::correct(const StageCopies& plan, const Dispatch& dispatch) {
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
void StageKernels<Real>::update_surface_layer(const StageCopies& plan, const Dispatch& dispatch) {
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
