#include <nlohmann/json.hpp>

#include "solver/compare/report.hpp"

namespace slabflow::comparison {
namespace {

using Json = nlohmann::ordered_json;

Json if_known(bool known, const Json& value) {
  return known ? value : Json();
}

Json describe(const KernelProfile& kernel, const Ranking& ranking, const Report& report) {
  const bool gpu = report.plan.platform.gpu;
  return {{"name", kernel.name},
          {"launches", kernel.launches},
          {"seconds", kernel.seconds},
          {"ns_per_cell", ranking.ns_per_cell(kernel.seconds)},
          {"bytes", kernel.bytes},
          {"bytes_per_second", Testbed::bandwidth(kernel)},
          {"share_of_copy_speed", report.testbed.share_of_copy_speed(kernel)},
          {"registers", if_known(gpu, kernel.registers)},
          {"shared_bytes", if_known(gpu, kernel.shared_bytes)},
          {"occupancy", if_known(gpu, kernel.occupancy)}};
}

Json describe(const Result& result, const Ranking& ranking, const Report& report) {
  const Workload& workload = *ranking.workload;
  const Case::Reference& reference = workload.setup.reference;
  const auto& [launch, tracer, particles] = result.variant;
  const bool has_tables = launch.strategy == Strategy::precompute;
  const bool has_particles = workload.setup.particles.has_value();
  Json kernels = Json::array();
  for (const auto& kernel : result.kernels) {
    kernels.push_back(describe(kernel, ranking, report));
  }
  return {{"grid", flag_text(workload.cells())},
          {"precision", flag_text(workload.precision)},
          {"level_cost", if_known(reference.anelastic, reference.quadrature_points)},
          {"strategy", flag_text(launch.strategy)},
          {"block", flag_text(launch.block)},
          {"coarsen", launch.coarsen},
          {"climb", launch.climb},
          {"launch", flag_text(launch.launch)},
          {"remainder", if_known(report.plan.tracer_choices, flag_text(tracer.remainder))},
          {"min_blocks", if_known(report.plan.tracer_choices, tracer.min_blocks)},
          {"particle_order", if_known(has_particles, flag_text(particles.order))},
          {"particle_sampling", if_known(has_particles, flag_text(particles.sampling))},
          {"flags", report.flags(result.variant)},
          {"rank", result.rank},
          {"ns_per_cell_step", ranking.ns_per_cell(result.time.median)},
          {"ns_per_cell_step_low", ranking.ns_per_cell(result.time.low)},
          {"ns_per_cell_step_high", ranking.ns_per_cell(result.time.high)},
          {"spread", result.time.spread()},
          {"seconds_per_step", result.time.median},
          {"steps_per_second", 1 / result.time.median},
          {"steps_per_round", result.repeats},
          {"samples", result.samples},
          {"table_seconds", if_known(has_tables, ranking.table_seconds.value_or(0))},
          {"same_flow", ranking.has_same_flow(result)},
          {"flow_difference", result.difference.relative},
          {"kernels", kernels}};
}

}  // namespace

std::string Report::json(std::span<const Ranking> rankings) const {
  Json variants = Json::array();
  for (const Ranking& ranking : rankings) {
    for (const Result& result : ranking.results)
      variants.push_back(describe(result, ranking, *this));
  }
  const Json document{{"case", plan.case_name},
                      {"only", if_known(plan.only.has_value(), plan.only.value_or(""))},
                      {"device", testbed.device},
                      {"ranks", plan.platform.ranks},
                      {"copy_bytes_per_second", testbed.copy_speed},
                      {"notes", plan.notes},
                      {"version", SLABFLOW_VERSION},
                      {"variants", variants}};
  // A file's name need not be UTF-8.
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace slabflow::comparison
