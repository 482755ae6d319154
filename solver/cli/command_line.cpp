#include "solver/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdint>
#include <functional>
#include <ranges>
#include <string_view>

#include "mesh/errors.hpp"
#include "solver/run/flag_values.hpp"

namespace slabflow {
namespace {

using Text = const std::string&;

constexpr int max_threads = 4096;

/// A flag with one value, which `take` parses.
CLI::Option* add_value(CLI::App& app, const char* flag, const char* placeholder, const char* help,
                       const std::function<void(Text)>& take) {
  return app.add_option_function<std::string>(flag, take, help)->type_name(placeholder);
}

void add_count(CLI::App& app, const char* flag, const char* help, int& count,
               int most = INT32_MAX) {
  add_value(app, flag, "N", help,
            [=, &count](Text text) { count = static_cast<int>(parse_count(flag, text, 1, most)); });
}

/// A flag with values between commas.
template <class Value, class Parse>
void add_list(CLI::App& app, const char* flag, const char* help, std::vector<Value>& values,
              Parse parse) {
  add_value(app, flag, "A,B,...", help, [=, &values](std::string_view text) {
    for (const auto item : std::views::split(text, ',')) {
      values.push_back(parse(std::string_view(item.begin(), item.end())));
    }
    if (values.empty()) throw InputError(fmt::format("{} takes a list, not empty text", flag));
  });
}

void add_counts(CLI::App& app, const char* flag, const char* help, std::vector<int>& counts) {
  add_list(app, flag, help, counts,
           [=](std::string_view text) { return static_cast<int>(parse_count(flag, text)); });
}

void add_path(CLI::App& app, const char* flag, const char* placeholder, const char* help,
              std::optional<std::filesystem::path>& path) {
  add_value(app, flag, placeholder, help, [=, &path](Text text) {
    if (text.empty()) throw InputError(fmt::format("{} takes a path, not empty text", flag));
    path = text;
  });
}

void add_case(CLI::App& app, std::string& name, Overrides& overrides) {
  app.add_option("CASE", name, "A canned case (see slabflow list) or a TOML file")
      ->type_name("")
      ->required();
  app.add_option("--set", overrides.set, "Change a setting, as in time.end=600; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

/// The flags that `check` shares with `run`.
void add_setup_flags(CLI::App& app, RunRequest& request) {
  auto& launch = request.options.launch;
  add_case(app, request.case_name, request.overrides);
  add_value(app, "--grid", "NXxNYxNZ", "Cell counts, as in 128x128x64",
            [&](Text text) { request.overrides.grid = flag_text(parse_grid(text)); });
  add_path(app, "--from", "CHECKPOINT", "Start from the flow of a checkpoint or a run's folder",
           request.from);
  add_value(app, "--precision", "NAME", "single or double (default)",
            [&](Text text) { request.options.precision = parse_precision(text); });
  add_value(app, "--strategy", "NAME", "recompute, shared, cooperative or precompute (default)",
            [&](Text text) { launch.strategy = parse_strategy(text); });
  add_value(app, "--block", "XxY", "Threads of a block, as in 32x8 or 256x1",
            [&](Text text) { launch.block = parse_block(text); });
  add_count(app, "--coarsen", "Cells per thread: 1, 2 or 4", launch.coarsen);
  add_count(app, "--climb", "Levels that a block takes in turn", launch.climb);
  add_value(app, "--launch", "NAME", "stream or graph (default)", [&](Text text) {
    launch.launch = parse_launch(text);
    if (launch.launch == Launch::persistent) {
      throw InputError("--launch persistent is for slabflow compare --only tracers");
    }
  });
  auto& particles = request.options.particles;
  add_value(app, "--particle-order", "NAME", "none or sorted (default)",
            [&](Text text) { particles.order = parse_particle_order(text); });
  add_value(app, "--particle-sampling", "NAME", "direct (default) or packed",
            [&](Text text) { particles.sampling = parse_particle_sampling(text); });
}

void add_threads(CLI::App& app, int& threads) {
  add_count(app, "--threads", "CPU threads per rank (default: its share of the cores)", threads,
            max_threads);
}

void add_run_flags(CLI::App& app, RunRequest& request) {
  add_threads(app, request.threads);
  add_path(app, "--out", "DIR", "The run's folder (default: runs/<case>)", request.out);
  add_value(app, "--steps", "N", "Stop after step N",
            [&](Text text) { request.steps = parse_count("--steps", text, 0, INT64_MAX); });
  add_value(app, "--wall-limit", "SECONDS", "Stop after this long",
            [&](Text text) { request.wall_limit = parse_seconds("--wall-limit", text); });
  auto* resume = app.add_flag("--resume", request.resume, "Go on from the last checkpoint");
  app.add_flag("--overwrite", request.overwrite, "Replace the run in the folder")->excludes(resume);
}

void add_compare_flags(CLI::App& app, CompareRequest& request) {
  add_case(app, request.case_name, request.overrides);
  add_list(app, "--strategy", "recompute, shared, cooperative, precompute (default: all)",
           request.strategies, parse_strategy);
  add_list(app, "--block", "Threads of a block, as in 32x8,256x1", request.blocks, parse_block);
  add_counts(app, "--coarsen", "Cells per thread: 1, 2, 4", request.coarsens);
  add_counts(app, "--climb", "Levels that a block takes in turn", request.climbs);
  add_list(app, "--launch", "stream, graph; persistent with --only tracers", request.launches,
           parse_launch);
  add_list(app, "--precision", "single, double", request.precisions, parse_precision);
  add_list(app, "--grid", "Cell counts, as in 64x64x64,256x256x256", request.grids, parse_grid);
  add_counts(app, "--level-cost", "Quadrature points of the hydrostatic integral",
             request.level_costs);
  add_list(app, "--particle-order", "none, sorted", request.particle_orders, parse_particle_order);
  add_list(app, "--particle-sampling", "direct, packed", request.particle_samplings,
           parse_particle_sampling);
  add_value(app, "--spin-up", "SECONDS", "Let the flow develop for this simulated time first",
            [&](Text text) { request.spin_up = parse_seconds("--spin-up", text); });
  add_value(app, "--only", "KERNEL", "Time one kernel in a loop, rather than whole steps",
            [&](Text text) { request.only = text; });
  add_list(app, "--remainder", "guard, split; with --only tracers", request.remainders,
           parse_remainder);
  add_counts(app, "--min-blocks", "Launch bounds: 1, 2, 4; with --only tracers",
             request.min_blocks);
  add_value(app, "--seconds", "SECONDS", "How long to time each variant",
            [&](Text text) { request.seconds = parse_seconds("--seconds", text); });
  add_path(app, "--json", "FILE", "Save all results, for slabflow-plot", request.json);
  add_threads(app, request.threads);
}

}  // namespace

Command parse_command_line(std::vector<std::string> words) {
  CLI::App app("Simulates turbulent flow that is periodic in x and y.", "slabflow");
  app.footer("Start with: slabflow run drycbl --grid 64x64x64");
  app.set_version_flag("--version", "slabflow " SLABFLOW_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(28);

  RunRequest request;
  auto* list = app.add_subcommand("list", "Name the canned cases");
  auto* check = app.add_subcommand("check", "Print a case's settings and the memory it needs");
  add_setup_flags(*check, request);
  auto* run = app.add_subcommand("run", "Run a case");
  add_setup_flags(*run, request);
  add_run_flags(*run, request);
  CompareRequest comparison;
  auto* compare = app.add_subcommand("compare", "Time ways to launch the kernels, side by side");
  add_compare_flags(*compare, comparison);

  try {
    std::ranges::reverse(words);  // as CLI11 takes them
    app.parse(words);
  } catch (const CLI::CallForVersion& version) {
    return PrintText{fmt::format("{}\n", version.what())};
  } catch (const CLI::CallForHelp&) {
    return PrintText{app.help()};
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw InputError(fmt::format("{}\nSee slabflow {}--help", error.what(),
                                 chosen.empty() ? "" : chosen.front()->get_name() + " "));
  }
  if (*list) return ListCases{};
  if (*check) return CheckCase{request};
  if (*run) return request;
  if (*compare) return comparison;
  throw InputError("a command is needed\n\n" + app.help());
}

}  // namespace slabflow
