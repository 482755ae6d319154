#include "solver/compare/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mesh/ranks.hpp"
#include "solver/case/text.hpp"
#include "solver/run/failure.hpp"

namespace slabflow::comparison {
namespace {

constexpr const char* table_kernel = "level_table";

constexpr int checked_steps = 3;  // enough to capture a graph and to replay it
constexpr int least_rounds = 5;
constexpr int most_rounds = 25;
constexpr int most_repeats = 1 << 16;
constexpr int rounds_per_profile = 4;
constexpr double clock_resolution = 1e-9;

// Euler steps of centred advection amplify by the square of their length: these shares of the step
// limit show a fault in a few calls, and stay finite over millions.
constexpr double checked_tracer_step = 0.25;
constexpr double timed_tracer_step = 1e-3;

int count_within(double wish, int least, int most) {
  return static_cast<int>(std::clamp<double>(std::round(wish), least, most));
}

/// After a change of options one step runs plainly, and the next captures the graph. A kernel that
/// is timed alone warms itself up.
int warm_up_steps(const TimingList& plan) {
  if (plan.only) return 0;
  return plan.platform.has_graphs() ? 2 : 1;
}

/// A turn takes a whole number of these: a kernel's calls come in pairs, and a fair time for sorted
/// particles spans the steps from one sort to the next.
int unit_of_repeats(const TimingList& plan, const Variant& variant) {
  if (plan.only) return 2;
  const bool sorts = plan.particle_choices && variant.particles.order == ParticleOrder::sorted;
  return sorts ? steps_between_sorts : 1;
}

/// The ranks count steps from these times, so all must see the same.
double on_slowest_rank(double seconds) {
  ranks::max({&seconds, 1});
  return std::max(seconds, clock_resolution);
}

/// One entry for each kernel, in the order of launching, with its median time.
std::vector<KernelProfile> typical(const std::vector<KernelProfile>& profiles) {
  std::vector<KernelProfile> kernels;
  for (const KernelProfile& first : profiles) {
    if (std::ranges::count(kernels, first.name, &KernelProfile::name) > 0) continue;
    std::vector<double> times;
    for (const KernelProfile& other : profiles) {
      if (other.name == first.name) times.push_back(other.seconds);
    }
    kernels.emplace_back(first).seconds = estimate(times).median;
  }
  return kernels;
}

class Bench {
 public:
  Bench(Simulation& simulation, const Case& setup, const TimingList& plan)
      : simulation_(simulation), setup_(setup), plan_(plan) {}

  void require_kernel(const std::string& name);

  /// Leads the flow from its initial state through the same few steps for every variant, and
  /// compares the outcome with the first variant's. Gives a first guess of the time as well.
  Result try_out(const Variant& variant);

  /// Lets the flow develop for the plan's time, and only then releases any particles.
  void spin_up();

  /// Adds one sample to `result`, and perhaps kernel profiles.
  void take_turn(Result& result, bool profile);

  double table_seconds(const Variant& variant);

 private:
  /// Any case then lasts long enough for a turn, even one whose flow sets no limit.
  [[nodiscard]] double step_length() const {
    return std::min(simulation_.step_limit(), duration() / 100);
  }
  [[nodiscard]] double duration() const { return setup_.time.end - setup_.time.start; }
  [[nodiscard]] double elapsed() const { return simulation_.time() - setup_.time.start; }
  void advance(double step) { simulation_.advance(step, simulation_.time() + step); }
  void choose(const ParticleOptions& options) {
    if (Particles* particles = simulation_.particles()) particles->set_options(options);
  }
  double time_steps(int steps);
  KernelProfile call_kernel(const Variant& variant, int calls, double share_of_step);

  Simulation& simulation_;
  const Case& setup_;
  const TimingList& plan_;
  std::vector<double> checked_lengths_;
  std::optional<FlowSample> first_flow_;
};

void Bench::require_kernel(const std::string& name) {
  Names names;
  for (const KernelProfile& kernel : simulation_.profile_step(step_length())) {
    names.push_back(kernel.name);
  }
  if (!contains(names, table_kernel)) names.emplace_back(table_kernel);
  together<InputError>([&] {
    if (contains(names, name)) return;
    throw InputError(fmt::format("--only: this case has no kernel {}{}; it has {}", cited(name),
                                 ranks::count() > 1 ? " on every rank" : "", joined(names)));
  });
}

Result Bench::try_out(const Variant& variant) {
  simulation_.set_launch_options(variant.for_whole_steps());
  choose(variant.particles);
  simulation_.reset();
  double guess = std::numeric_limits<double>::infinity();
  for (int n = 0; n < checked_steps; ++n) {
    if (n == std::ssize(checked_lengths_)) checked_lengths_.push_back(step_length());
    guess = std::min(guess, simulation_.time_of([&] { advance(checked_lengths_[n]); }));
  }

  Result result;
  result.variant = {simulation_.launch_options(), variant.tracer, variant.particles};
  if (variant.launch.launch == Launch::persistent) {
    result.variant.launch.launch = Launch::persistent;
    simulation_.set_launch_options(result.variant.launch);
  }
  // After the steps even a case that starts at rest has winds to carry its tracers.
  if (plan_.only) call_kernel(variant, 2, checked_tracer_step);
  if (first_flow_) {
    result.difference = first_flow_->difference(simulation_);
  } else {
    first_flow_.emplace(simulation_, setup_);
  }
  if (plan_.only) guess = call_kernel(variant, 2, timed_tracer_step).seconds;
  result.time.median = on_slowest_rank(guess);
  return result;
}

void Bench::spin_up() {
  if (elapsed() >= plan_.spin_up) return;
  Particles* particles = simulation_.particles();
  if (particles != nullptr) particles->clear();
  while (elapsed() < plan_.spin_up) advance(step_length());
  if (particles != nullptr) particles->reset();
}

void Bench::take_turn(Result& result, bool profile) {
  if (!plan_.only && elapsed() > duration() / 2) simulation_.reset();
  spin_up();
  choose(result.variant.particles);
  simulation_.set_launch_options(result.variant.launch);
  if (plan_.only) {
    result.kernels.push_back(call_kernel(result.variant, result.repeats, timed_tracer_step));
    result.samples.push_back(on_slowest_rank(result.kernels.back().seconds));
    return;
  }
  for (int n = 0; n < warm_up_steps(plan_); ++n) advance(step_length());
  result.samples.push_back(on_slowest_rank(time_steps(result.repeats)));
  if (!profile) return;
  for (int n = 0; n < unit_of_repeats(plan_, result.variant); ++n) {
    if (n > 0 && elapsed() >= 0.95 * duration()) break;
    for (KernelProfile& kernel : simulation_.profile_step(step_length())) {
      result.kernels.push_back(std::move(kernel));
    }
  }
}

/// Seconds per step, with the host's share between steps as in a run. Stops short of the case's
/// end, beyond which its forcings need not make sense.
double Bench::time_steps(int steps) {
  int taken = 0;
  const double seconds = simulation_.time_of([&] {
    for (; taken < steps && elapsed() < 0.95 * duration(); ++taken) {
      advance(step_length());
    }
  });
  return seconds / taken;
}

KernelProfile Bench::call_kernel(const Variant& variant, int calls, double share_of_step) {
  return simulation_.profile_kernel(*plan_.only, calls, share_of_step * checked_lengths_.back(),
                                    variant.tracer);
}

double Bench::table_seconds(const Variant& variant) {
  simulation_.set_launch_options(variant.for_whole_steps());
  return on_slowest_rank(simulation_.profile_kernel(table_kernel, 2, step_length(), {}).seconds);
}

/// Spreads the plan's seconds over as many rounds as the slowest variant allows, and returns that
/// number. The warm-up counts as well.
int share_out(std::vector<Result>& results, const TimingList& plan) {
  double shortest_turn = 0;
  for (const Result& result : results) {
    const int steps = warm_up_steps(plan) + unit_of_repeats(plan, result.variant);
    shortest_turn = std::max(shortest_turn, steps * result.time.median);
  }
  const int rounds = count_within(plan.seconds / shortest_turn, least_rounds, most_rounds);
  for (Result& result : results) {
    const int unit = unit_of_repeats(plan, result.variant);
    const double units = plan.seconds / rounds / (unit * result.time.median) - warm_up_steps(plan);
    result.repeats = unit * count_within(units, 1, most_repeats / unit);
  }
  return rounds;
}

void rank(std::vector<Result>& results) {
  for (Result& result : results) {
    result.time = estimate(result.samples);
    result.kernels = typical(result.kernels);
  }
  std::ranges::sort(results, {}, [](const Result& result) { return result.time.median; });
  std::vector<Estimate> times(results.size());
  std::ranges::transform(results, times.begin(), &Result::time);
  const std::vector<int> ranks = ranks_of(times);
  for (std::size_t n = 0; n < results.size(); ++n) results[n].rank = ranks[n];
}

}  // namespace

bool Ranking::flows_agree() const {
  return std::ranges::all_of(results, [&](const Result& result) { return has_same_flow(result); });
}

Ranking measure(Simulation& simulation, const Workload& workload, const TimingList& plan) {
  Bench bench(simulation, workload.setup, plan);
  if (plan.only) bench.require_kernel(*plan.only);
  Ranking ranking{&workload, {}, {}};
  std::vector<Result>& results = ranking.results;
  for (const Variant& variant : plan.variants) results.push_back(bench.try_out(variant));

  // Each round starts one variant later, so that a drifting clock or flow favours none of them.
  const int rounds = share_out(results, plan);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t turn = 0; turn < results.size(); ++turn) {
      bench.take_turn(results[(round + turn) % results.size()], round % rounds_per_profile == 1);
    }
  }
  rank(results);

  const auto with_tables = std::ranges::find(
      plan.variants, Strategy::precompute, [](const Variant& one) { return one.launch.strategy; });
  if (with_tables != plan.variants.end()) ranking.table_seconds = bench.table_seconds(*with_tables);
  return ranking;
}

}  // namespace slabflow::comparison
