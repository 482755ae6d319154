#include "solver/step/simulation.hpp"

#include <fmt/core.h>

#include <cmath>

#include "mesh/errors.hpp"
#include "mesh/machine.hpp"
#include "mesh/together.hpp"
#include "solver/model/initial_state.hpp"
#include "solver/particles/swarm.hpp"
#include "solver/statistics/statistics.hpp"
#include "solver/step/blow_up.hpp"
#include "solver/step/field_copier.hpp"
#include "solver/step/profiling.hpp"
#include "solver/step/step_limit.hpp"

namespace slabflow {
namespace {

template <class Real>
class SimulationIn final : public Simulation {
 public:
  SimulationIn(const Case& setup, const RunOptions& options)
      : model_(setup),
        stepper_(model_, options.launch),
        limit_(model_.setup),
        statistics_(model_),
        copier_(model_),
        swarm_(make_swarm(
            model_, [this](Passenger passenger) { stepper_.carry(std::move(passenger)); },
            options.particles)) {
    restart(model_.setup.time.start);
  }

  [[nodiscard]] Levels levels() const override { return model_.layout.levels; }
  [[nodiscard]] double time() const override { return time_; }
  [[nodiscard]] double step_limit() const override { return step_limit_; }

  void advance(double step, double arrival) override {
    const StepSpan span{time_, step, arrival};
    if (swarm_) swarm_->prepare(span, run_kernel);
    arrive(arrival, stepper_.step(span));
  }

  output::Record statistics() override {
    diagnose();
    output::Record record = statistics_.sample(pressure_step());
    if (swarm_) swarm_->add_statistics(record, time_);
    return record;
  }

  output::Array field(const FieldRequest& request) override {
    if (request.name == "pressure") diagnose();
    if (known_ == Known::state) {
      stepper_.complete_halos();
      known_ = Known::halos;
    }
    return copier_.field(request, pressure_step());
  }

  Particles* particles() override { return swarm_.get(); }

  [[nodiscard]] std::vector<std::string> state_names() const override {
    std::vector<std::string> names;
    names.reserve(model_.setup.fields.size() + 1);
    for (const Case::Field& field : model_.setup.fields) names.push_back(field.name);
    if (model_.setup.physics.closure != Closure::none) names.emplace_back("eddy_viscosity");
    return names;
  }

  output::Array state_on(const std::string& name, Levels some) override {
    return copier_.state(name, some);
  }

  [[nodiscard]] double state_offset(const std::string& name) const override {
    return copier_.offset_of(name);
  }

  void set_state(const output::Array& values, double offset) override {
    copier_.set_state(values, offset);
  }

  void resume(double time, double step_limit) override {
    stepper_.restore(time);
    if (swarm_) swarm_->settle();
    time_ = time;
    step_limit_ = step_limit;
    known_ = Known::state;
  }

  void restart(double time) override {
    const FlowRates rates = stepper_.settle(time);
    if (const auto step = model_.setup.time.step; step && rates.are_finite()) {
      const std::string fault = limit_.instability(rates, time, *step);
      if (!fault.empty()) throw InputError(fault);
    }
    arrive(time, rates);
  }

  void reset() override {
    set_initial_state(model_.setup, model_.offsets, model_.layout, model_.fields());
    if (swarm_) swarm_->reset();
    restart(model_.setup.time.start);
  }

  [[nodiscard]] LaunchOptions launch_options() const override { return stepper_.options(); }
  void set_launch_options(const LaunchOptions& options) override { stepper_.set_options(options); }

  double time_of(const std::function<void()>& work) override { return Stopwatch(work).seconds(); }

  std::vector<KernelProfile> profile_step(double step) override {
    StepProfile profile;
    const StepSpan span{time_, step, time_ + step};
    if (swarm_) swarm_->prepare(span, profile.dispatch());
    arrive(span.end, stepper_.step(span, profile.dispatch()));
    std::vector<KernelProfile> kernels = profile.kernels();
    for (KernelProfile& kernel : kernels) {
      if (kernel.name != particle_sort_kernel) continue;
      kernel.seconds /= steps_between_sorts;
      kernel.bytes /= steps_between_sorts;
    }
    return kernels;
  }

  KernelProfile profile_kernel(const std::string& name, int repeats, double step,
                               const TracerOptions& tracer_options) override {
    KernelProfile profile =
        time_kernel(model_, stepper_, swarm_.get(), {name, repeats, time_, step, tracer_options});
    restart(time_);
    return profile;
  }

  [[nodiscard]] std::size_t allocated_bytes() const override {
    return model_.storage.bytes() + model_.spare.size() * sizeof(Real) +
           model_.fourier.work_bytes() + stepper_.bytes() + (swarm_ ? swarm_->bytes() : 0);
  }

 private:
  /// What has been worked out since the state last changed.
  enum class Known : std::uint8_t { state, halos, pressure };

  void arrive(double time, const FlowRates& rates) {
    time_ = time;
    known_ = Known::state;
    if (!rates.are_finite()) report_blow_up(model_, time, "it is no longer finite");
    const Case::Time& wanted = model_.setup.time;
    if (wanted.step) {
      const std::string fault = limit_.instability(rates, time, *wanted.step);
      if (!fault.empty()) report_blow_up(model_, time, fault);
      step_limit_ = *wanted.step;
      return;
    }
    const double for_flow = limit_.for_flow(rates, time);
    if (for_flow < 1e-10 * time) {
      report_blow_up(model_, time, fmt::format("the step has shrunk to {:.3g}", for_flow));
    }
    step_limit_ =
        limit_.for_forcing(time, std::min<double>({for_flow, wanted.max_step.value_or(INFINITY),
                                                   swarm_ ? swarm_->longest_step() : INFINITY}));
  }

  /// The pressure does not depend on it, but a long one drowns the round-off of the velocity.
  [[nodiscard]] double pressure_step() const {
    return 1024 * (std::isinf(step_limit_) ? 1 : step_limit_);
  }

  void diagnose() {
    if (known_ != Known::pressure) stepper_.diagnose(time_, pressure_step());
    known_ = Known::pressure;
  }

  Model<Real> model_;
  Stepper<Real> stepper_;
  StepLimit limit_;
  Statistics<Real> statistics_;
  FieldCopier<Real> copier_;
  std::unique_ptr<Swarm> swarm_;
  double time_ = 0;
  double step_limit_ = 0;
  Known known_ = Known::state;
};

}  // namespace

std::unique_ptr<Simulation> make_simulation(const Case& setup, const RunOptions& options) {
  const auto needed = static_cast<double>(check_run(setup, options, ranks::count()));
  together<InputError>([&] {
    const auto available = static_cast<double>(machine::available_memory());
    if (needed <= available) return;
    throw InputError(fmt::format(
        "the grid {}x{}x{}{} needs {:.1f} GB on a rank, and {:.1f} GB are free ({}): use {}a "
        "smaller grid, single precision or more {}",
        setup.grid.nx, setup.grid.ny, setup.grid.nz,
        setup.particles ? fmt::format(" with {} particles", setup.particles->count) : "",
        needed / 1e9, available / 1e9, machine::name(), setup.particles ? "fewer particles, " : "",
        on_gpu ? "GPUs" : "nodes"));
  });
  if (options.precision == Precision::float32) {
    return std::make_unique<SimulationIn<float>>(setup, options);
  }
  return std::make_unique<SimulationIn<double>>(setup, options);
}

}  // namespace slabflow
