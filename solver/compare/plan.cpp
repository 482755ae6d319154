#include "solver/compare/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <numbers>
#include <utility>

#include "mesh/errors.hpp"
#include "solver/case/text.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow::comparison {
namespace {

constexpr int max_level_cost = 65536;
constexpr double max_seconds = 3600;

/// A CPU's times scatter more, and its steps are longer.
double default_seconds(const Platform& platform) {
  return platform.gpu ? 0.2 : 2.0;
}

/// Cells times fields of the largest grid on which the default comparison stays well under a
/// minute.
std::int64_t quick_size(const Platform& platform) {
  return std::int64_t{1} << (platform.gpu ? 28 : 22);
}

template <class Value>
bool holds(const std::vector<Value>& values, const Value& value) {
  return std::ranges::find(values, value) != values.end();
}

/// Replaces each item by one copy for every distinct value. With no values it changes nothing.
template <class Item, class Value, class Place>
void vary(std::vector<Item>& items, const std::vector<Value>& values, const Place& place) {
  if (values.empty()) return;
  std::vector<Item> product;
  for (const Item& item : items) {
    for (auto value = values.begin(); value != values.end(); ++value) {
      if (std::find(values.begin(), value, *value) != value) continue;
      place(product.emplace_back(item)) = *value;
    }
  }
  items = std::move(product);
}

bool asks_about_particles(const CompareRequest& request) {
  return !request.particle_orders.empty() || !request.particle_samplings.empty();
}

std::vector<Strategy> strategies_of(const CompareRequest& request) {
  if (asks_about_particles(request)) return request.strategies;
  using enum Strategy;
  return request.strategies.empty() ? std::vector{recompute, shared, cooperative, precompute}
                                    : request.strategies;
}

void check_size(const CompareRequest& request) {
  double combinations = 1;
  for (const std::size_t count :
       {request.precisions.size(), request.grids.size(), request.level_costs.size(),
        strategies_of(request).size(), request.blocks.size(), request.coarsens.size(),
        request.climbs.size(), request.launches.size(), request.remainders.size(),
        request.min_blocks.size(), request.particle_orders.size(),
        request.particle_samplings.size()}) {
    combinations *= static_cast<double>(std::max<std::size_t>(count, 1));
  }
  if (combinations > max_combinations) {
    throw InputError(fmt::format("the lists make {:.0f} combinations, and the limit is {}",
                                 combinations, max_combinations));
  }
  if (request.seconds > max_seconds) {
    throw InputError(fmt::format("--seconds takes at most {:g} for each variant", max_seconds));
  }
}

bool sets_grid(const Overrides& overrides) {
  return std::ranges::any_of(overrides.set, [](std::string_view setting) {
    const auto key = trimmed(setting.substr(0, setting.find('=')));
    return key == "grid" || key == "grid.cells";
  });
}

/// Halves x and y alone: the level terms, and a list of heights, belong to the case's own levels.
Cells quick_grid(const Case& setup, const Platform& platform) {
  Grid grid = setup.grid;
  while (grid.cells() > quick_size(platform) / std::ssize(setup.fields) &&
         grid.cells_per_level() > 1) {
    grid.nx = (grid.nx + 1) / 2;
    grid.ny = (grid.ny + 1) / 2;
  }
  return {grid.nx, grid.ny, grid.nz};
}

std::vector<Workload> read_grids(const CompareRequest& request, TimingList& plan) {
  const auto read = [&](const std::optional<std::string>& grid) {
    LoadedCase loaded = read_case(request.case_name, {request.overrides.set, grid});
    plan.case_name = loaded.name;
    return Workload{std::move(loaded.setup)};
  };
  if (request.grids.empty()) {
    const Workload own = read(std::nullopt);
    const Cells quick = quick_grid(own.setup, plan.platform);
    if (quick == own.cells() || sets_grid(request.overrides)) return {own};
    plan.notes.push_back(
        fmt::format("For a quick answer the grid is {}; --grid {} is the case's own.",
                    flag_text(quick), flag_text(own.cells())));
    return {read(flag_text(quick))};
  }
  std::vector<Cells> grids(1);
  vary(grids, request.grids, std::identity());
  std::vector<Workload> workloads;
  workloads.reserve(grids.size());
  for (const Cells& grid : grids) workloads.push_back(read(flag_text(grid)));
  return workloads;
}

void check_level_costs(const std::vector<int>& costs, const Case& setup) {
  if (!costs.empty() && !setup.reference.anelastic) {
    throw InputError(
        "--level-cost needs an anelastic case: take bomex, or add --set "
        "reference.density=anelastic to a case with dry or moist thermodynamics");
  }
  for (const int cost : costs) {
    if (cost < 1 || cost > max_level_cost) {
      throw InputError(fmt::format("--level-cost takes 1 to {} quadrature points, not {}",
                                   max_level_cost, cost));
    }
  }
}

/// It varies in all directions, so that a wrong neighbour shows in the result.
void add_tracer(Case& setup) {
  const Grid& grid = setup.grid;
  Case::Field& tracer = setup.fields.emplace_back();
  tracer.name = "tracer";
  tracer.initial = Function::formula(fmt::format(
      "2 + sin({} * x + 1) * cos({} * y + 1) * cos({} * z)", 2 * std::numbers::pi / grid.length_x,
      2 * std::numbers::pi / grid.length_y, std::numbers::pi / grid.height()));
}

std::vector<Workload> workloads_of(const CompareRequest& request, TimingList& plan) {
  std::vector<Workload> workloads = read_grids(request, plan);
  const Case& setup = workloads.front().setup;
  check_level_costs(request.level_costs, setup);
  if (request.only == tracer_kernel && setup.scalar_count() == setup.thermodynamic_count()) {
    for (Workload& workload : workloads) add_tracer(workload.setup);
    plan.notes.emplace_back("The case has no tracer, so one with a smooth initial field is added.");
  }
  if (asks_about_particles(request) && !setup.particles) {
    throw InputError(
        "--particle-order and --particle-sampling need a case with particles: take plume, or add "
        "--set particles.count=1000000");
  }
  if (setup.particles && setup.particles->release > setup.time.start) {
    for (Workload& workload : workloads) workload.setup.particles->release = setup.time.start;
    plan.notes.emplace_back("The particles are released at once.");
  }
  if (const double most = (setup.time.end - setup.time.start) / 3; request.spin_up > most) {
    throw InputError(
        fmt::format("--spin-up takes at most a third of the case's time, so {:g} seconds", most));
  }
  vary(workloads, request.precisions, [](Workload& one) -> auto& { return one.precision; });
  vary(workloads, request.level_costs,
       [](Workload& one) -> auto& { return one.setup.reference.quadrature_points; });
  return workloads;
}

/// The first flag in the request that only the tracer kernel offers, or null.
const char* tracer_flag(const CompareRequest& request) {
  if (holds(request.launches, Launch::persistent)) return "--launch persistent";
  if (!request.remainders.empty()) return "--remainder";
  return request.min_blocks.empty() ? nullptr : "--min-blocks";
}

void check_tracer_choices(const CompareRequest& request, const Platform& platform,
                          const Case& setup) {
  const auto need = [&](bool met, const char* what) {
    if (!met) throw InputError(fmt::format("{} needs {}", tracer_flag(request), what));
  };
  need(request.only == tracer_kernel, "--only tracers: no other kernel offers this choice");
  need(platform.gpu, "a GPU, and this is the CPU build");
  need(platform.ranks == 1, "a single rank");
  need(setup.physics.advection == Advection::centered2,
       "centered2 advection: add --set physics.advection=centered2");
  need(std::ranges::none_of(setup.fields, &Case::Field::limited),
       "advection without a limiter: add --set physics.limited=unset");
  for (const int blocks : request.min_blocks) {
    if (blocks != 1 && blocks != 2 && blocks != 4) {
      throw InputError(fmt::format("--min-blocks takes 1, 2 or 4, not {}", blocks));
    }
  }
}

std::vector<Launch> launches_of(const CompareRequest& request, TimingList& plan) {
  if (request.launches.empty() || plan.platform.has_graphs()) return request.launches;
  plan.notes.push_back(
      fmt::format("{} --launch stream and graph are the same thing, so only one is timed.",
                  plan.platform.gpu ? "On several ranks" : "On a CPU"));
  return {request.launches.front()};
}

void drop_bounded_persistent(std::vector<Variant>& variants, TimingList& plan) {
  const auto dropped = std::erase_if(variants, [](const Variant& variant) {
    return variant.launch.launch == Launch::persistent && variant.tracer.min_blocks > 1;
  });
  const std::string rule = "--launch persistent takes no --min-blocks above 1";
  if (variants.empty()) throw InputError(rule);
  if (dropped > 0) plan.notes.push_back(rule + ", so those combinations are left out.");
}

std::vector<Variant> variants_of(const CompareRequest& request, TimingList& plan) {
  std::vector<Variant> variants(1);
  vary(variants, strategies_of(request), [](Variant& one) -> auto& { return one.launch.strategy; });
  vary(variants, request.blocks, [](Variant& one) -> auto& { return one.launch.block; });
  vary(variants, request.coarsens, [](Variant& one) -> auto& { return one.launch.coarsen; });
  vary(variants, request.climbs, [](Variant& one) -> auto& { return one.launch.climb; });
  vary(variants, launches_of(request, plan),
       [](Variant& one) -> auto& { return one.launch.launch; });
  vary(variants, request.remainders, [](Variant& one) -> auto& { return one.tracer.remainder; });
  vary(variants, request.min_blocks, [](Variant& one) -> auto& { return one.tracer.min_blocks; });
  vary(variants, request.particle_orders,
       [](Variant& one) -> auto& { return one.particles.order; });
  vary(variants, request.particle_samplings,
       [](Variant& one) -> auto& { return one.particles.sampling; });
  drop_bounded_persistent(variants, plan);
  if (request.remainders.size() > 1 && (request.coarsens.empty() || holds(request.coarsens, 1))) {
    plan.notes.emplace_back(
        "With --coarsen 1 there is no remainder: guard and split are the same.");
  }
  return variants;
}

}  // namespace

LaunchOptions Variant::for_whole_steps() const {
  LaunchOptions options = launch;
  if (options.launch == Launch::persistent) options.launch = Launch::stream;
  return options;
}

TimingList make_plan(const CompareRequest& request, const Platform& platform) {
  check_size(request);
  TimingList plan;
  plan.platform = platform;
  plan.only = request.only;
  plan.seconds = request.seconds.value_or(default_seconds(platform));
  plan.workloads = workloads_of(request, plan);
  plan.tracer_choices = tracer_flag(request) != nullptr;
  if (plan.tracer_choices) check_tracer_choices(request, platform, plan.workloads.front().setup);
  plan.particle_choices = asks_about_particles(request);
  plan.spin_up = request.spin_up.value_or(0);
  plan.variants = variants_of(request, plan);
  for (const Workload& workload : plan.workloads) {
    for (const Variant& variant : plan.variants) {
      const RunOptions options{workload.precision, variant.for_whole_steps(), variant.particles};
      plan.bytes = std::max(plan.bytes, check_run(workload.setup, options, platform.ranks));
    }
  }
  return plan;
}

}  // namespace slabflow::comparison
