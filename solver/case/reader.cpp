#include "solver/case/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "mesh/errors.hpp"
#include "solver/case/canned.hpp"
#include "solver/case/overrides.hpp"
#include "solver/case/schema.hpp"

namespace slabflow {
namespace {

constexpr std::size_t max_megabytes = 16;

/// The item under a dotted key, or null.
Node* find_dotted(Node& root, std::string_view key) {
  Node* node = &root;
  for (const std::string_view part : split(key, ".")) {
    if (node != nullptr) node = node->find(part);
  }
  return node;
}

/// For each dotted key that shapes the flow, its value before and now; empty where it is not set.
using Comparison = std::map<std::string, std::array<std::string, 2>>;

void collect(const Node& table, const std::string& prefix, int side, Comparison& comparison) {
  const Names ignored{"title", "time.end", "output", "particles.sample", "particles.stride",
                      "expect"};
  for (const Node& item : table.items) {
    const std::string key = prefix + item.key;
    if (contains(ignored, key) || (key == "time.start" && item.number == 0)) continue;
    if (item.kind == Node::Kind::table) {
      collect(item, key + '.', side, comparison);
    } else {
      comparison[key].at(side) = toml_value(item);
    }
  }
}

Comparison changes(const Node& before, const Node& now) {
  Comparison comparison;
  collect(before, "", 0, comparison);
  collect(now, "", 1, comparison);
  std::erase_if(comparison, [](const auto& item) { return item.second[0] == item.second[1]; });
  return comparison;
}

Node parse_stored(std::string_view settings) {
  return parse_toml(updated_settings(settings), "the earlier settings");
}

void inherit(const Inheritance& inheritance, Node& settings) {
  std::optional<double> checkpoint_time = inheritance.time;
  if (!inheritance.settings.empty()) {
    Node resumed = parse_toml(inheritance.settings, "the earlier settings");
    const Node* start = find_dotted(resumed, "time.start");
    checkpoint_time = start != nullptr ? start->number : 0;

    // This default differs between releases, and a run keeps the one that it began with.
    const Node* constant = find_dotted(resumed, "physics.smagorinsky_constant");
    const Node* closure = find_dotted(settings, "physics.closure");
    if (constant != nullptr && closure != nullptr && closure->text == "smagorinsky" &&
        find_dotted(settings, "physics.smagorinsky_constant") == nullptr) {
      settings.find("physics")->put(constant->key, *constant);
    }
  }
  const Node* start = find_dotted(settings, "time.start");
  if (checkpoint_time && start != nullptr && start->text == "checkpoint") {
    settings.find("time")->put("start", Node::of_number(*checkpoint_time));
  }
}

/// Of a long value, the part around `position`.
std::string excerpt(const std::string& value, std::size_t position) {
  constexpr std::size_t width = 70;
  if (value.empty()) return "not set";
  if (value.size() <= width) return value;
  const std::size_t start = position - std::min(position, width / 2);
  return (start > 0 ? "..." : "") + value.substr(start, width) +
         (start + width < value.size() ? "..." : "");
}

Cells cells_of(const Grid& grid) {
  return {grid.nx, grid.ny, grid.nz};
}

/// A case as its file states it, beside the same with overrides.
struct Original {
  std::optional<Cells> cells;
  bool same_physics = false;
};

Original compare_with_original(Node original, const Node& settings,
                               const std::filesystem::path& folder) {
  try {
    Reading reading;
    const Cells cells = cells_of(check_document(original, reading, folder).setup.grid);
    Comparison changed = changes(original, settings);
    changed.erase("grid.cells");
    changed.erase("noise.seed");
    return {cells, changed.empty()};
  } catch (const InputError&) {
    return {};  // a file that only runs with overrides has no set-up of its own
  }
}

/// Fills in the expectations for the grid in force, and leaves in `settings` only those that the
/// run is held to: to a later run from the settings, these are the reference set-up.
void select_expectations(const std::vector<StatedExpectation>& stated, const Original& original,
                         Node& settings, LoadedCase& loaded) {
  const Cells cells = cells_of(loaded.setup.grid);
  const bool known_grid =
      original.cells == cells ||
      std::ranges::any_of(stated, [&](const auto& entry) { return entry.cells == cells; });
  const bool held = known_grid && original.same_physics;

  std::list<Node>& nodes = settings.find("expect")->items;
  auto node = nodes.begin();
  for (const auto& [expectation, only_cells] : stated) {
    const bool applies = !only_cells || only_cells == (known_grid ? cells : original.cells);
    if (applies) loaded.expectations.push_back(expectation);
    if (applies && held && expectation.window[1] <= loaded.setup.time.end) {
      loaded.reference_setup = true;
    }
    node = applies && held ? std::next(node) : nodes.erase(node);
  }
}

}  // namespace

LoadedCase parse_case(std::string_view text, const Overrides& overrides,
                      const std::filesystem::path& path, const Inheritance& inheritance) {
  const std::filesystem::path folder = path.parent_path();
  Node settings = parse_toml(text, path.string());
  Reading reading;
  reading.overridden = apply_overrides(overrides, settings);
  inherit(inheritance, settings);
  const CheckedCase checked = check_document(settings, reading, folder);

  LoadedCase loaded;
  loaded.setup = checked.setup;
  loaded.name = path.stem().string();
  loaded.states_start = find_dotted(settings, "time.start") != nullptr;
  loaded.output_off = reading.overrides("output") && settings.find("output")->items.empty();
  if (!checked.expectations.empty()) {
    const Original original =
        reading.overridden.empty() || reading.overrides("expect")
            ? Original{cells_of(loaded.setup.grid), true}
            : compare_with_original(parse_toml(text, path.string()), settings, folder);
    select_expectations(checked.expectations, original, settings, loaded);
  }
  loaded.settings = toml_document(settings);
  return loaded;
}

LoadedCase read_case(const std::string& name_or_path, const Overrides& overrides,
                     const Inheritance& inheritance) {
  Names names;
  for (const auto& [name, text] : canned_texts()) {
    if (name == name_or_path)
      return parse_case(text, overrides, name_or_path + ".toml", inheritance);
    names.emplace_back(name);
  }
  std::error_code ignored;
  if (std::filesystem::status(name_or_path, ignored).type() ==
      std::filesystem::file_type::not_found) {
    throw InputError(fmt::format("{}: there is no such file or canned case; {}", name_or_path,
                                 suggestion(name_or_path, names)));
  }
  return parse_case(read_text_file(name_or_path, max_megabytes), overrides, name_or_path,
                    inheritance);
}

std::optional<std::filesystem::path> case_file(const std::string& name_or_path) {
  if (std::ranges::contains(canned_texts(), name_or_path, &CannedText::name)) return std::nullopt;
  return name_or_path;
}

std::vector<CannedCase> canned_cases() {
  std::vector<CannedCase> cases;
  for (const CannedText& canned : canned_texts()) {
    const std::string name(canned.name);
    cases.push_back({name, read_case(name).setup.title});
  }
  return cases;
}

std::string updated_settings(std::string_view stored) {
  try {
    return parse_case(stored).settings;
  } catch (const InputError&) {
    return std::string(stored);
  }
}

std::vector<std::string> differences(std::string_view before, std::string_view now) {
  std::vector<std::string> lines;
  for (const auto& [key, values] : changes(parse_stored(before), parse_toml(now, "the settings"))) {
    const auto position = static_cast<std::size_t>(std::ranges::mismatch(values[0], values[1]).in1 -
                                                   values[0].begin());
    lines.push_back(fmt::format("{}: {} before, {} now", key, excerpt(values[0], position),
                                excerpt(values[1], position)));
  }
  return lines;
}

bool covers_output(std::string_view before, std::string_view now) {
  Node earlier = parse_stored(before);
  Node present = parse_toml(now, "the settings");
  const auto is_covered = [&](const char* key) {
    const Node* wanted = find_dotted(earlier, key);
    const Node* written = find_dotted(present, key);
    return wanted == nullptr || (written != nullptr && toml_value(*wanted) == toml_value(*written));
  };
  const Node* end = find_dotted(earlier, "time.end");
  return end != nullptr && end->number <= find_dotted(present, "time.end")->number &&
         std::ranges::all_of(std::array{"output.fields", "output.slices", "output.statistics",
                                        "particles.sample", "particles.stride"},
                             is_covered);
}

}  // namespace slabflow
