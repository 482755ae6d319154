#include "solver/step/profiling.hpp"

#include <algorithm>

#include "kernels/physics/features.hpp"
#include "mesh/errors.hpp"

namespace slabflow {
namespace {

/// Seconds for `repeats` calls of `work`, from a graph if the options say so.
double time_loop(const Work& work, int repeats, Launch launch) {
  const auto loop = [](const Work& body, int count) {
    for (int n = 0; n < count; ++n) body();
  };
  if (launch != Launch::graph) return Stopwatch([&] { loop(work, repeats); }).seconds();
  const int recorded = std::min(repeats, 32);
  const Replay replay([&] { loop(work, recorded); });
  return Stopwatch([&] {
           loop(replay, repeats / recorded);
           loop(work, repeats % recorded);
         })
      .seconds();
}

template <class Real>
KernelProfile time_tracers(const Model<Real>& model, const Stepper<Real>& stepper,
                           const KernelTrial& trial) {
  const auto groups = stepper.kernels().tracer_arguments(stages[0]);
  if (groups.empty()) throw InputError("the case has no tracer");
  const auto slab = stepper.kernels().tracer_slab(model.layout.levels);
  const Launch launch = stepper.options().launch;
  const auto advance = [&](const TracerArguments<Real>& arguments, [[maybe_unused]] int steps) {
#ifdef SLABFLOW_CUDA
    if (arguments.group.features == feature::floor) {
      advance_tracers_on_trial(arguments, slab, trial.tracer_options, steps);
      return;
    }
#endif
    advance_tracers(arguments, slab);
  };
  const Work there_and_back = [&] {
    for (TracerArguments<Real> arguments : groups) {
      advance(arguments, 1);
      std::swap(arguments.now, arguments.next);
      arguments.start = arguments.now;
      advance(arguments, 1);
    }
  };

  KernelProfile profile{trial.name, 1};
  for (const auto& arguments : groups) {
    profile.bytes += stepper.kernels().tracer_bytes(arguments.group, stages[0], slab.levels);
  }
  describe_kernel([&] { advance(groups[0], trial.repeats); }, profile);
  const double seconds = launch == Launch::persistent
                             ? Stopwatch([&] { advance(groups[0], trial.repeats); }).seconds()
                             : time_loop(there_and_back, trial.repeats / 2, launch);
  profile.seconds = seconds / trial.repeats;
  return profile;
}

}  // namespace

Dispatch StepProfile::dispatch() {
  return [this](const char* name, double bytes, const Work& kernel) {
    Stopwatch watch(kernel);  // first, since a kernel's first run may allocate
    auto found = std::ranges::find(kernels_, name, &KernelProfile::name);
    if (found == kernels_.end()) {
      found = kernels_.insert(found, KernelProfile{name});
      describe_kernel(kernel, *found);
    }
    ++found->launches;
    found->bytes += bytes;
    watches_.emplace_back(found - kernels_.begin(), std::move(watch));
  };
}

std::vector<KernelProfile> StepProfile::kernels() const {
  std::vector<KernelProfile> result = kernels_;
  for (const auto& [kernel, watch] : watches_) result[kernel].seconds += watch.seconds();
  return result;
}

template <class Real>
KernelProfile time_kernel(const Model<Real>& model, Stepper<Real>& stepper, Swarm* swarm,
                          const KernelTrial& trial) {
  KernelProfile profile{trial.name};
  const Dispatch measure = [&](const char* name, double bytes, const Work& kernel) {
    kernel();
    if (name != trial.name) return;
    if (profile.launches++ == 0) describe_kernel(kernel, profile);
    profile.bytes += bytes;
    profile.seconds += time_loop(kernel, trial.repeats, stepper.options().launch) / trial.repeats;
  };
  if (trial.name == "level_table") {
    measure("level_table", 0, [&] {
      model.tendency_levels.fill(model.column());
      model.tracer_levels.fill(model.column());
      model.viscosity_levels.fill(model.column());
    });
    return profile;
  }
  if (trial.name == "tracers") {
    stepper.diagnose(trial.time, trial.step);  // hands the kernels the step
    return time_tracers(model, stepper, trial);
  }
  if (swarm != nullptr) {
    swarm->prepare(StepSpan::at(trial.time), run_kernel);
    if (trial.name == particle_sort_kernel) swarm->sort(measure);
  }
  stepper.rehearse(trial.time, trial.step, measure);
  if (swarm != nullptr) swarm->settle();
  if (profile.launches == 0) throw InputError("this case has no kernel named " + trial.name);
  return profile;
}

template KernelProfile time_kernel(const Model<float>&, Stepper<float>&, Swarm*,
                                   const KernelTrial&);
template KernelProfile time_kernel(const Model<double>&, Stepper<double>&, Swarm*,
                                   const KernelTrial&);

}  // namespace slabflow
