#include "solver/run/branch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "solver/case/text.hpp"
#include "solver/run/checkpoint_search.hpp"
#include "solver/run/failure.hpp"
#include "solver/run/summary.hpp"

namespace slabflow {
namespace {

namespace fs = std::filesystem;

fs::path existing(const fs::path& from) {
  fs::path path;
  together<InputError>([&] {
    if (!fs::exists(from)) refuse("--from {}: no such file or folder", from.string());
    path = fs::canonical(from);
  });
  return path;
}

output::CheckpointReader open_origin(const fs::path& path, output::Writer& writer) {
  try {
    if (!fs::is_directory(path)) return open_verified(path, writer);
    if (auto newest = open_newest(output::RunFolder(path), writer)) return *newest;
  } catch (const output::DamagedCheckpoint& error) {
    throw Agreed<InputError>(error.what());
  }
  throw Agreed<InputError>(
      fmt::format("--from {}: not a run folder with a checkpoint", path.string()));
}

Names keys_that_depend_on_time(const Case& setup) {
  Names keys;
  const auto add = [&](const std::string& key, const std::optional<Function>& function) {
    if (function && function->varies_in_time()) keys.push_back(key);
  };
  for (const Case::Field& field : setup.fields) {
    add("bottom." + field.name, field.bottom.amount);
    add("top." + field.name, field.top.amount);
    add("forcing.tendency." + field.name, field.tendency);
    if (!field.nudging) continue;
    add(fmt::format("forcing.nudging.{}.target", field.name), field.nudging->target);
    add(fmt::format("forcing.nudging.{}.rate", field.name), field.nudging->rate);
  }
  add("forcing.geostrophic_u", setup.forcing.geostrophic_u);
  add("forcing.geostrophic_v", setup.forcing.geostrophic_v);
  add("forcing.pressure_gradient", setup.forcing.pressure_gradient);
  add("forcing.subsidence", setup.forcing.subsidence);
  return keys;
}

}  // namespace

Branch::Branch(const fs::path& from, output::Writer& writer)
    : origin_(existing(from)), checkpoint_(open_origin(origin_, writer)) {}

void Branch::check(const LoadedCase& loaded) const {
  together<InputError>([&] {
    auto lines = differences(checkpoint_.header().settings, loaded.settings);
    std::erase_if(lines, [](const std::string& line) { return !line.starts_with("grid."); });
    if (!lines.empty()) {
      refuse("the case differs from that of {}:\n  {}\n--from needs the same grid",
             checkpoint_.path().string(), joined(lines, "\n  "));
    }
    const Names keys = keys_that_depend_on_time(loaded.setup);
    if (time() == 0 || keys.empty() || loaded.states_start) return;
    refuse(
        "--from: the checkpoint is at time {0:.10g}, and the case depends on t in {1}. Say where "
        "its clock starts: --set time.start=checkpoint goes on from {0:.10g}, and --set "
        "time.start=0 begins again",
        time(), joined(keys));
  });
}

Names Branch::shared_fields(const Case& setup, output::Writer& writer) const {
  Names names;
  together<InputError>([&] {
    for (const auto& field : setup.fields) {
      if (writer.call([&] { return checkpoint_.has(field.name); })) names.push_back(field.name);
    }
  });
  return names;
}

void Branch::announce(const Case& setup, output::Writer& writer) const {
  notify(fmt::format("--from takes the flow at time {:.10g} from {}. The clock starts at {:.10g}",
                     time(), as_typed(checkpoint_.path()), setup.time.start));
  if (const double reached = read_outcome(output::RunFolder(origin_).summary()).time;
      reached > time()) {
    notify(fmt::format("that run went on to time {:.10g}, but has no later checkpoint", reached));
  }
  const Names shared = shared_fields(setup, writer);
  Names replaced;
  for (const auto& name : shared) replaced.push_back("initial." + name);
  for (const auto& field : setup.fields) {
    if (!contains(shared, field.name)) {
      notify(fmt::format("the checkpoint has no {}: it starts as the case says", field.name));
    } else if (field.noise > 0) {
      replaced.push_back("noise.amplitude." + field.name);
    }
  }
  notify("the checkpoint's flow replaces " + joined(replaced));
}

void Branch::load(const Case& setup, output::Writer& writer, Simulation& simulation) const {
  load_fields(checkpoint_, shared_fields(setup, writer), writer, simulation);
  simulation.restart(setup.time.start);
}

}  // namespace slabflow
