#include "solver/case/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "mesh/errors.hpp"

namespace slabflow {
namespace {

Node parse_value(std::string_view text, const std::string& flag) {
  Node document = parse_toml(fmt::format("value = {}", text), flag, false);
  if (document.items.size() != 1) throw InputError(flag + ": takes one value");
  return std::move(document.items.front());
}

/// The shell strips the quotes from `advection="upwind5"`, so what is not TOML is text.
Node parse_value_or_text(std::string_view text, const std::string& flag) {
  try {
    return parse_value(text, flag);
  } catch (const InputError& error) {
    if (text.find_first_of("[{\"'") != 0) return parse_value(fmt::format("'''{}'''", text), flag);
    throw InputError(fmt::format("{}. If the shell took quotes away, put all of key=value in '...'",
                                 error.what()));
  }
}

/// Puts `value` under a dotted key, or removes the key if there is no value.
void assign(Node& document, std::string_view key, std::optional<Node> value,
            const std::string& flag) {
  std::vector<std::string_view> tables = split(key, ".");
  if (std::ranges::count(tables, "") > 0 || std::ssize(tables) > max_nesting) {
    throw InputError(fmt::format("{}: {} is not a key such as time.end", flag, cited(key)));
  }
  const std::string_view name = tables.back();
  tables.pop_back();

  Node* table = &document;
  for (const std::string_view part : tables) {
    if (table->find(part) == nullptr) {
      table->put(part, {}).origin = {std::make_shared<const std::string>(flag), 0};
    }
    table = table->find(part);
    if (table->kind != Node::Kind::table) {
      throw InputError(fmt::format("{}: {} is not a table; set it as a whole", flag, cited(part)));
    }
  }
  if (value) {
    table->put(name, std::move(*value));
  } else if (table->find(name) != nullptr) {
    table->erase(name);
  } else {
    Names present;
    for (const Node& item : table->items) present.push_back(item.key);
    throw InputError(fmt::format("{}: there is no {} to unset; {}", flag, cited(key),
                                 suggestion(name, present)));
  }
}

Node parse_cells(std::string_view text) {
  const std::vector<std::string_view> counts = split(text, "xX");
  const auto is_count = [](std::string_view word) {
    return !word.empty() && word.size() < 19 && std::ranges::all_of(word, is_digit);
  };
  if (counts.size() != 3 || !std::ranges::all_of(counts, is_count)) {
    throw InputError(
        fmt::format("--grid: {} is not three cell counts such as 128x128x64", cited(text)));
  }
  std::vector<double> cells(counts.size());
  std::ranges::transform(counts, cells.begin(),
                         [](std::string_view word) { return std::stod(std::string(word)); });
  Node node = Node::of_numbers(cells);
  node.origin.source = std::make_shared<const std::string>("--grid");
  return node;
}

}  // namespace

Names apply_overrides(const Overrides& overrides, Node& document) {
  Names keys;
  for (const std::string_view setting : overrides.set) {
    const std::size_t equals = setting.find('=');
    const std::string_view key = trimmed(setting.substr(0, equals));
    const std::string_view text =
        equals == std::string_view::npos ? "" : trimmed(setting.substr(equals + 1));
    const std::string flag = "--set " + cited(setting);
    if (text.empty()) throw InputError(flag + ": must be key=value, such as time.end=600");
    assign(document, key,
           text == "unset" ? std::nullopt : std::optional(parse_value_or_text(text, flag)), flag);
    keys.emplace_back(key);
  }
  if (overrides.grid) {
    if (contains(keys, "grid.cells")) throw InputError("--grid: --set gives grid.cells as well");
    assign(document, "grid.cells", parse_cells(*overrides.grid), "--grid");
    keys.emplace_back("grid.cells");
  }
  return keys;
}

}  // namespace slabflow
