#include "solver/compare/compare.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "mesh/machine.hpp"
#include "output/files.hpp"
#include "solver/compare/report.hpp"
#include "solver/run/failure.hpp"

namespace slabflow {
namespace {

using namespace comparison;

/// Before the timing, which a file that cannot be written would waste.
void check_destination(const std::filesystem::path& path, const std::string& case_name) {
  const auto refuse = [&](const char* cause) {
    throw InputError(fmt::format("--json {}: {}", path.string(), cause));
  };
  std::error_code ignored;
  const auto status = std::filesystem::symlink_status(path, ignored);
  if (exists(status) && !is_regular_file(status)) refuse("it exists and is not a plain file");
  if (equivalent(path, case_name, ignored)) refuse("this is the case file");
  auto folder = absolute(path).parent_path();
  while (folder.has_relative_path() && !exists(folder, ignored)) folder = folder.parent_path();
  if (!path.has_filename() || !is_directory(folder) || ::access(folder.c_str(), W_OK) != 0) {
    refuse("no file can be written there");
  }
}

void check_memory(const TimingList& plan) {
  const std::size_t available = machine::available_memory();
  if (plan.bytes <= available) return;
  throw InputError(fmt::format("the largest grid needs {:.1f} GB of memory, and {:.1f} GB are free",
                               static_cast<double>(plan.bytes) / 1e9,
                               static_cast<double>(available) / 1e9));
}

/// One workload at a time, so that each may fill the memory.
std::vector<Ranking> measure_all(const Report& report) {
  const TimingList& plan = report.plan;
  std::vector<Ranking> rankings;
  for (const Workload& workload : plan.workloads) {
    const Variant& first = plan.variants.front();
    const auto simulation = make_simulation(
        workload.setup, {workload.precision, first.for_whole_steps(), first.particles});
    rankings.push_back(measure(*simulation, workload, plan));
    show(report.text(rankings.back()));
  }
  return rankings;
}

}  // namespace

void compare(const CompareRequest& request) {
  const Platform platform{machine::is_gpu(), ranks::count()};
  const bool saves = request.json && ranks::rank() == 0;
  TimingList plan;
  together<InputError>([&] {
    plan = make_plan(request, platform);
    if (saves) check_destination(*request.json, request.case_name);
  });

  const machine::Session session(request.threads);
  together<InputError>([&] { check_memory(plan); });
  const Report report{plan, {machine::name(), machine::measure_copy_speed()}};
  show(report.opening());
  const std::vector<Ranking> rankings = measure_all(report);
  show(report.closing(rankings));

  together<std::runtime_error>([&] {
    if (saves) output::write_text(absolute(*request.json), report.json(rankings));
    if (!std::ranges::all_of(rankings, &Ranking::flows_agree)) {
      throw std::runtime_error("variants that should agree computed different flows");
    }
  });
}

}  // namespace slabflow
