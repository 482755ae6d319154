#include "solver/step/stepper.hpp"

#include <algorithm>

#include "kernels/launch/small_loop.hpp"
#include "mesh/side_queue.hpp"
#include "solver/step/launch_plan.hpp"

namespace slabflow {
namespace {

/// Projects the raw copy of the velocity into the state, whose scalars stay.
constexpr StageCopies settling{1, moment::start, 0, 0, 0, 0, moment::after};

template <class Real>
void copy_inputs(const double* from, Real* to, std::size_t count, Peaks* peaks) {
  small_loop(
      "step_inputs", static_cast<std::int64_t>(count), SLABFLOW_LAMBDA(std::int64_t n) {
        to[n] = static_cast<Real>(from[n]);
        if (n == 0) *peaks = {};
      });
}

constexpr int peak_count = 3;

/// No finding is negative, so the host can tell from this which have yet to come.
constexpr double awaited = -1;

/// In a graph a kernel starts sooner than a copy.
void send_findings(const Peaks* peaks, const double* layering, int levels, const double* standings,
                   double* to, std::size_t count) {
  small_loop(
      "step_findings", static_cast<std::int64_t>(count), SLABFLOW_LAMBDA(std::int64_t n) {
        const int k = static_cast<int>(n) - peak_count;
        const double found = k < 0        ? peaks->rate(static_cast<int>(n))
                             : k < levels ? layering[k]
                                          : standings[k - levels];
        to[n] = larger(found, 0.0);
      });
}

}  // namespace

template <class Real>
Stepper<Real>::Stepper(const Model<Real>& model, const LaunchOptions& options)
    : model_(model),
      host_inputs_("step inputs", model.step_inputs.changing()),
      peaks_("peak rates", 1),
      kernels_(model, peaks_.data()),
      tables_(model),
      waves_(model),
      floors_(model),
      findings_("step findings", peak_count + waves_.levels() + floors_.count() * model.layout.nz) {
  std::fill_n(findings_.data(), findings_.size(), awaited);
  set_options(options);
}

template <class Real>
void Stepper<Real>::run_stage(const StageCopies& plan, const Dispatch& dispatch) {
  kernels_.advance_fields(plan, dispatch);
  if (passenger_) passenger_(plan, dispatch);
  kernels_.apply_walls(plan, dispatch);
  if (plan.ends_step()) take_limited_substeps(dispatch);

  const auto update_forcing = [&] { tables_.update(plan, options().strategy, false, dispatch); };
  const bool forcing_waits = tables_.waits_for_projection(plan);
  const Work project = [&] {
    kernels_.find_potential(plan, dispatch);
    kernels_.correct(plan, dispatch);
    kernels_.update_surface_layer(plan, dispatch);
  };
  alongside(project, [&] {
    if (!forcing_waits) update_forcing();
    if (plan.ends_step()) queue_survey(dispatch);
  });
  if (forcing_waits && !plan.ends_step()) update_forcing();
}

template <class Real>
void Stepper<Real>::take_limited_substeps(const Dispatch& dispatch) {
  if (!has_limiter(model_.setup)) return;
  const int count = limited_substeps(model_.setup);
  for (int n = 0; n < count; ++n) {
    tables_.update_for(limited_substep(n, count), dispatch);
    kernels_.advance_limited(limited_substep(n, count), dispatch);
  }
}

template <class Real>
void Stepper<Real>::queue_step(const Dispatch& dispatch) {
  queue_inputs();
  for (const StageCopies& plan : stages) run_stage(plan, dispatch);
  queue_findings();
  // The device makes the next step's forcing while the host picks that step.
  tables_.update(stages.back(), options().strategy, false, dispatch);
}

template <class Real>
FlowRates Stepper<Real>::step(const StepSpan& span) {
  if (!warm_ || options().launch != Launch::graph) return step(span, run_kernel);
  if (!replay_) replay_.emplace([this] { queue_step(run_kernel); });
  write_inputs(span);
  (*replay_)();
  return keep_floors(gather());
}

template <class Real>
FlowRates Stepper<Real>::step(const StepSpan& span, const Dispatch& dispatch) {
  write_inputs(span);
  queue_step(dispatch);
  warm_ = true;
  return keep_floors(gather());
}

template <class Real>
FlowRates Stepper<Real>::settle(double time) {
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
  queue_survey(run_kernel);
  queue_findings();
  // The floors must be those of this state, not of the one that it replaced.
  const FlowRates rates = gather();
  write_inputs(StepSpan::at(time));
  return keep_floors(rates);
}

template <class Real>
void Stepper<Real>::restore(double time) {
  write_inputs(StepSpan::at(time));
  queue_inputs();
  kernels_.exchange_scalars();
  derive_from_state();
  queue_survey(run_kernel);
  queue_findings();
  gather();
}

template <class Real>
void Stepper<Real>::diagnose(double time, double length) {
  write_inputs(StepSpan::at(time, length));
  queue_inputs();
  refresh_tables();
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
  queue_survey(dispatch);
  device().fence();
}

template <class Real>
void Stepper<Real>::set_options(const LaunchOptions& options) {
  LaunchOptions complete = with_defaults(options, model_.layout, sizeof(Real), model_.features);
  // MPI calls cannot be recorded.
  if (ranks::count() > 1 && complete.launch == Launch::graph) complete.launch = Launch::stream;
  kernels_.set_options(complete);
  refresh_tables();  // the last strategy may have kept no table
  warm_ = false;
  replay_.reset();
}

template <class Real>
void Stepper<Real>::derive_from_state() {
  kernels_.update_surface_layer(settling, run_kernel);
  refresh_tables();
}

template <class Real>
void Stepper<Real>::refresh_tables() {
  tables_.update(settling, options().strategy, true, run_kernel);
}

template <class Real>
void Stepper<Real>::write_inputs(const StepSpan& span) {
  const std::span values(host_inputs_.data(), host_inputs_.size());
  model_.step_inputs.write(values, span);
  floors_.choose(values);
}

template <class Real>
void Stepper<Real>::queue_inputs() {
  copy_inputs(host_inputs_.data(), model_.inputs.data(), host_inputs_.size(), peaks_.data());
}

template <class Real>
void Stepper<Real>::queue_findings() {
  send_findings(peaks_.data(), waves_.means(), waves_.levels(), floors_.surveyed(),
                findings_.data(), findings_.size());
}

template <class Real>
void Stepper<Real>::queue_survey(const Dispatch& dispatch) {
  waves_.measure(dispatch);
  floors_.survey(dispatch);
}

/// Waits for the findings, and joins those of all ranks in one message.
template <class Real>
FlowRates Stepper<Real>::gather() {
  const std::span own(findings_.data(), findings_.size());
  watch_until([&] {
    return std::ranges::none_of(own, [](const volatile double& found) { return found == awaited; });
  });
  std::vector<double> all(own.begin(), own.end());
  std::ranges::fill(own, awaited);
  ranks::max(all);
  floors_.note(std::span(all).subspan(peak_count + waves_.levels()));
  return {{all[0], all[1], all[2]},
          waves_.frequency(std::span(all).subspan(peak_count, waves_.levels()))};
}

template <class Real>
FlowRates Stepper<Real>::keep_floors(const FlowRates& rates) {
  // Lifting could hide a value that is not finite.
  if (rates.are_finite() && floors_.lift(kernels_.tracer_slab(model_.layout.levels))) {
    kernels_.exchange_scalars();
    derive_from_state();
    device().fence();
  }
  return rates;
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace slabflow
