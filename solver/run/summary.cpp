#include "solver/run/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <nlohmann/json.hpp>

#include "solver/run/progress.hpp"

namespace slabflow {
namespace {

using Json = nlohmann::ordered_json;

// In the order of each enumeration.
constexpr std::array status_names{"running", "finished", "stopped", "failed"};
constexpr std::array stop_names{"", "steps", "wall-limit", "signal"};
constexpr std::array stop_words{"", "Stopped by --steps", "Stopped by --wall-limit",
                                "Stopped by a signal"};

Json or_null(const std::optional<double>& value) {
  return value ? Json(*value) : Json();
}

Json describe(const Measurement& measurement) {
  Json entry{{"name", measurement.expected.name},
             {"measured", or_null(measurement.value)},
             {"published", or_null(measurement.expected.published)},
             {"range", measurement.expected.range},
             {"met", measurement.met()}};
  if (!measurement.value) entry["reason"] = measurement.reason;
  return entry;
}

}  // namespace

std::string as_typed(const std::filesystem::path& path) {
  const auto whole = output::shown(path);
  std::error_code ignored;
  const auto relative = whole.lexically_relative(std::filesystem::current_path(ignored)).string();
  const bool within = !relative.empty() && !relative.starts_with("..") && relative[0] != '-';
  auto text = within ? relative : whole.string();
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 || std::string_view("/._-+").contains(c);
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return quoted + "'";
}

std::string opening_words(const Summary& summary, const output::RunFolder& folder) {
  return fmt::format("{}\n{} cells in {} precision on {}{}, into {}\n",
                     summary.title.empty() ? summary.case_name : summary.title,
                     flag_text(summary.cells), flag_text(summary.options.precision),
                     summary.ranks > 1 ? fmt::format("{} ranks of ", summary.ranks) : "",
                     summary.device, as_typed(folder.path()));
}

std::string closing_words(const Summary& summary, const output::RunFolder& folder, bool resumable) {
  const bool finished = summary.status == Summary::Status::finished;
  auto text =
      fmt::format("{} at time {:.10g}, step {}, after {}",
                  finished ? "Finished" : stop_words.at(static_cast<std::size_t>(summary.stop)),
                  summary.time, summary.steps, duration_text(summary.wall_seconds));
  if (summary.ns_per_cell_step) {
    text += fmt::format(": {:.4g} ns per cell per step", *summary.ns_per_cell_step);
  }
  text += "\n";
  if (!finished && resumable)
    text +=
        fmt::format("To go on: slabflow run {} --resume{}\n", as_typed(folder.settings()),
                    summary.options.precision == Precision::float32 ? " --precision single" : "");
  if (folder.has_snapshots()) {
    text += fmt::format("To view: paraview --script={}\n", as_typed(folder.view()));
  }
  if (!summary.validation.empty())
    text += fmt::format("\n{}", validation_report(summary.validation));
  return text;
}

std::string to_json(const Summary& summary) {
  const auto& launch = summary.options.launch;
  const auto [bytes, messages, collectives] = summary.traffic_per_step;
  Json json{{"case", summary.case_name},
            {"title", summary.title},
            {"status", status_names.at(static_cast<std::size_t>(summary.status))},
            {"steps", summary.steps},
            {"first_step", summary.first_step},
            {"time", summary.time},
            {"wall_seconds", summary.wall_seconds},
            {"startup_seconds", summary.startup_seconds},
            {"ns_per_cell_step", or_null(summary.ns_per_cell_step)},
            {"bytes_per_cell", summary.bytes_per_cell},
            {"grid", flag_text(summary.cells)},
            {"precision", flag_text(summary.options.precision)},
            {"strategy", flag_text(launch.strategy)},
            {"block", flag_text(launch.block)},
            {"coarsen", launch.coarsen},
            {"climb", launch.climb},
            {"launch", flag_text(launch.launch)},
            {"device", summary.device},
            {"ranks", summary.ranks},
            {"traffic_per_step",
             {{"bytes", bytes}, {"messages", messages}, {"collectives", collectives}}},
            {"version", SLABFLOW_VERSION}};
  if (summary.has_particles) {
    json["particle_order"] = flag_text(summary.options.particles.order);
    json["particle_sampling"] = flag_text(summary.options.particles.sampling);
  }
  if (summary.status == Summary::Status::stopped) {
    json["stopped_by"] = stop_names.at(static_cast<std::size_t>(summary.stop));
  }
  if (summary.status == Summary::Status::failed) json["failure"] = summary.failure;
  const auto& [source, from, from_time] = summary.provenance;
  if (!source.empty()) json["source"] = source;
  if (!from.empty()) json["from"] = from;
  if (from_time) json["from_time"] = *from_time;
  for (const auto& measurement : summary.validation) {
    json["validation"].push_back(describe(measurement));
  }
  // A path need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Outcome read_outcome(const std::filesystem::path& path) {
  try {
    const auto json = Json::parse(std::ifstream(path));
    const auto* name = std::ranges::find(status_names, json.at("status").get<std::string>());
    if (name == status_names.end()) return {};
    Provenance provenance{json.value("source", ""), json.value("from", ""), std::nullopt};
    if (json.contains("from_time")) provenance.from_time = json.at("from_time").get<double>();
    return {static_cast<Summary::Status>(name - status_names.begin()),
            json.at("time").get<double>(), json.at("first_step").get<std::int64_t>(), provenance};
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace slabflow
