#include "solver/step/stepper.hpp"

#include "mesh/side_queue.hpp"
#include "solver/step/launch_plan.hpp"

namespace slabflow {
namespace {

/// Projects the raw copy of the velocity into the state, whose scalars stay.
constexpr StagePlan settling{1, 0, 0, 0, 0, 0, 1};

template <class Real>
void copy_inputs(const double* from, Real* to, std::size_t count, Peaks* peaks) {
  for_each(
      "step_inputs", static_cast<std::int64_t>(count), SLABFLOW_LAMBDA(std::int64_t n) {
        to[n] = static_cast<Real>(from[n]);
        if (n == 0) *peaks = {};
      });
}

void copy_peaks(const Peaks* from, Peaks* to) {
  // In a graph a kernel starts sooner than a copy.
  for_each("step_rates", 1, SLABFLOW_LAMBDA(std::int64_t) { *to = *from; });
}

}  // namespace

template <class Real>
Stepper<Real>::Stepper(const Model<Real>& model, const LaunchOptions& options)
    : model_(model),
      host_inputs_("step inputs", model.step_inputs.changing()),
      peaks_("peak rates", 1),
      host_peaks_("peak rates", 1),
      kernels_(model, peaks_.data()) {
  set_options(options);
}

template <class Real>
void Stepper<Real>::run_stage(const StagePlan& plan, const Dispatch& dispatch) {
  kernels_.advance_fields(plan, dispatch);
  if (passenger_) passenger_(plan, dispatch);
  kernels_.apply_walls(plan, dispatch);
  const Work project = [&] {
    kernels_.find_potential(plan, dispatch);
    kernels_.correct(plan, dispatch);
    kernels_.update_surface_layer(plan, dispatch);
  };
  const Work prepare_next = [&] { kernels_.update_forcing(plan, false, dispatch); };
  if (kernels_.forcing_needs_wind()) {
    project();
    prepare_next();
  } else {
    alongside(project, prepare_next);
  }
}

template <class Real>
void Stepper<Real>::queue_step(const Dispatch& dispatch) {
  queue_inputs();
  for (const StagePlan& plan : stages) run_stage(plan, dispatch);
  queue_peaks();
}

template <class Real>
Rates<double> Stepper<Real>::step(const StepSpan& span) {
  if (!warm_ || options().launch != Launch::graph) return step(span, run_kernel);
  if (!replay_) replay_.emplace([this] { queue_step(run_kernel); });
  write_inputs(span);
  (*replay_)();
  return wait_for_rates();
}

template <class Real>
Rates<double> Stepper<Real>::step(const StepSpan& span, const Dispatch& dispatch) {
  write_inputs(span);
  queue_step(dispatch);
  warm_ = true;
  return wait_for_rates();
}

template <class Real>
Rates<double> Stepper<Real>::settle(double time) {
  write_inputs(StepSpan::at(time));
  queue_inputs();
  const Layout& layout = model_.layout;
  for (int n = 0; n < Case::velocities; ++n) {
    copy_bytes(model_.fields(raw_copy)[n] - layout.images, model_.fields()[n] - layout.images,
               sizeof(Real) * layout.plane * layout.levels.count());
  }
  kernels_.find_potential(settling, run_kernel);
  kernels_.correct(settling, run_kernel);
  derive_from_state();
  queue_peaks();
  return wait_for_rates();
}

template <class Real>
void Stepper<Real>::restore(double time) {
  write_inputs(StepSpan::at(time));
  queue_inputs();
  kernels_.exchange_scalars();
  derive_from_state();
  device().fence();
}

template <class Real>
void Stepper<Real>::diagnose(double time, double length) {
  write_inputs(StepSpan::at(time, length));
  queue_inputs();
  kernels_.update_forcing(settling, true, run_kernel);
  kernels_.advance_fields(stages[0], run_kernel);
  kernels_.apply_walls(stages[0], run_kernel);
  kernels_.find_potential(stages[0], run_kernel);
  kernels_.exchange_potential();
  device().fence();
}

template <class Real>
void Stepper<Real>::rehearse(double time, double length, const Dispatch& dispatch) {
  write_inputs(StepSpan::at(time, length));
  queue_inputs();
  run_stage(stages[0], run_kernel);
  run_stage(stages[1], dispatch);
  device().fence();
}

template <class Real>
void Stepper<Real>::set_options(const LaunchOptions& options) {
  LaunchOptions complete = with_defaults(options, model_.layout, sizeof(Real), model_.features);
  // MPI calls cannot be recorded.
  if (ranks::count() > 1 && complete.launch == Launch::graph) complete.launch = Launch::stream;
  kernels_.set_options(complete);
  kernels_.update_forcing(settling, true, run_kernel);  // the last strategy may have kept no table
  warm_ = false;
  replay_.reset();
}

template <class Real>
void Stepper<Real>::derive_from_state() {
  kernels_.update_surface_layer(settling, run_kernel);
  kernels_.update_forcing(settling, true, run_kernel);
}

template <class Real>
void Stepper<Real>::write_inputs(const StepSpan& span) {
  model_.step_inputs.write({host_inputs_.data(), host_inputs_.size()}, span);
}

template <class Real>
void Stepper<Real>::queue_inputs() {
  copy_inputs(host_inputs_.data(), model_.inputs.data(), host_inputs_.size(), peaks_.data());
}

template <class Real>
void Stepper<Real>::queue_peaks() {
  copy_peaks(peaks_.data(), host_peaks_.data());
}

template <class Real>
Rates<double> Stepper<Real>::wait_for_rates() {
  device().fence();
  const Rates<double> own = host_peaks_.data()->rates();
  std::array all{own.advection, own.diffusion, own.frequency_squared};
  ranks::max(all);
  return {all[0], all[1], all[2]};
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace slabflow
