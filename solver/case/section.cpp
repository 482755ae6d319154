#include "solver/case/section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/errors.hpp"
#include "solver/case/formula.hpp"

namespace slabflow {

bool Reading::overrides(std::string_view path) const {
  return std::ranges::any_of(overridden, [&](const std::string& key) {
    return path == key || path.starts_with(key + '.');
  });
}

Entry::Entry(Node& node, std::string path, Reading& reading)
    : node_(&node), path_(std::move(path)), reading_(&reading) {}

std::string Entry::origin() const {
  return node_->origin.text() + (path_.empty() ? "" : ": " + path_);
}

void Entry::fail(const std::string& problem) const {
  throw InputError(origin() + ": " + problem);
}

void Entry::expect(Node::Kind kind, std::string_view what) const {
  if (!is(kind)) fail(fmt::format("must be {}, but is {}", what, cited(toml_value(*node_))));
}

bool Entry::uses_variables(const Names& allowed) const {
  const Formula formula(text(), origin());
  for (const std::string& name : formula.variables()) {
    if (contains(allowed, name)) continue;
    fail(allowed.empty()
             ? fmt::format("must be a number or a formula without variables, but uses {}",
                           cited(name))
             : fmt::format("cannot depend on {}; {}", cited(name), suggestion(name, allowed)));
  }
  return !formula.variables().empty();
}

double Entry::number(Range range) const {
  if (is(Node::Kind::text) && !uses_variables({})) {
    node_->number = Formula(text(), origin())();
    node_->kind = Node::Kind::number;
  }
  expect(Node::Kind::number, "a number");
  if (!range.holds(node_->number)) {
    fail(fmt::format("must lie between {:.10g} and {:.10g}, but is {}{}", range.low, range.high,
                     node_->number, range.advice));
  }
  return node_->number;
}

std::int64_t Entry::whole(Range range) const {
  const double value = number(range);
  if (value != std::floor(value)) fail(fmt::format("must be a whole number, but is {}", value));
  return static_cast<std::int64_t>(value);
}

bool Entry::flag() const {
  expect(Node::Kind::flag, "true or false");
  return node_->number != 0;
}

const std::string& Entry::text() const {
  expect(Node::Kind::text, "text in quotes");
  return node_->text;
}

std::vector<Entry> Entry::items(std::optional<std::size_t> count) const {
  expect(Node::Kind::list, "a list in [ ]");
  if (count && node_->items.size() != *count) {
    fail(fmt::format("must list {} values, but lists {}", *count, node_->items.size()));
  }
  std::vector<Entry> entries;
  for (Node& item : node_->items) entries.emplace_back(item, path_, *reading_);
  return entries;
}

std::vector<double> Entry::numbers(Range range, std::optional<std::size_t> count) const {
  std::vector<double> values;
  for (const Entry& item : items(count)) values.push_back(item.number(range));
  return values;
}

std::size_t Entry::choice(const Names& options) const {
  const auto found = std::ranges::find(options, text());
  if (found == options.end()) {
    fail(fmt::format("{} is not a choice here; {}", cited(text()), suggestion(text(), options)));
  }
  return static_cast<std::size_t>(found - options.begin());
}

Names Entry::choices(const Names& options) const {
  Names chosen;
  for (const Entry& item : items()) {
    const std::string& name = options[item.choice(options)];
    if (contains(chosen, name)) item.fail(cited(name) + " is given twice");
    chosen.push_back(name);
  }
  return chosen;
}

Section Entry::section(Names keys, std::string_view hint) const {
  expect(Node::Kind::table, fmt::format("a table with keys from {{ {} }}", joined(keys)));
  return {*this, std::move(keys), hint};
}

Section::Section(Entry table, Names keys, std::string_view hint)
    : table_(std::move(table)), keys_(std::move(keys)) {
  for (const std::string& key : keys_) table_.reading_->offered.insert(path_of(key));
  for (const Node& item : table_.node_->items) {
    if (contains(keys_, item.key)) continue;
    throw InputError(fmt::format("{}: unknown key {}; {}{}", item.origin.text(),
                                 cited(path_of(item.key)), suggestion(item.key, keys_), hint));
  }
  sort_keys();
}

std::string Section::path_of(std::string_view key) const {
  return table_.path_.empty() ? std::string(key) : fmt::format("{}.{}", table_.path_, key);
}

void Section::sort_keys() const {
  table_.node_->items.sort([&](const Node& a, const Node& b) {
    return std::ranges::find(keys_, a.key) < std::ranges::find(keys_, b.key);
  });
}

bool Section::has(std::string_view key) const {
  return table_.node_->find(key) != nullptr;
}

std::optional<Entry> Section::find(std::string_view key) const {
  return has(key) ? std::optional(need(key)) : std::nullopt;
}

Entry Section::need(std::string_view key) const {
  Node* node = table_.node_->find(key);
  if (node == nullptr) {
    throw InputError(fmt::format("{}: {} is missing", table_.node_->origin.text(), path_of(key)));
  }
  return {*node, path_of(key), *table_.reading_};
}

Entry Section::at(std::string_view path) const {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) return need(path);
  const Entry table = need(path.substr(0, dot));
  Names keys;
  for (const Node& item : table.node_->items) keys.push_back(item.key);
  return table.section(keys).at(path.substr(dot + 1));
}

Entry Section::get(std::string_view key, Node fallback) const {
  if (!has(key)) put(key, std::move(fallback));
  return need(key);
}

double Section::number(std::string_view key, Range range, double fallback) const {
  return get(key, Node::of_number(fallback)).number(range);
}

std::optional<double> Section::number_if_given(std::string_view key, Range range) const {
  return has(key) ? std::optional(need(key).number(range)) : std::nullopt;
}

std::string Section::peek(std::string_view table, std::string_view key) const {
  const Node* node = has(table) ? table_.node_->find(table)->find(key) : nullptr;
  return node != nullptr ? node->text : "";
}

Section Section::section(std::string_view key, Names keys, std::string_view hint) const {
  return get(key, {}).section(std::move(keys), hint);
}

bool Section::applies(std::string_view key, const Condition& condition) const {
  if (condition.holds || !has(key)) return condition.holds;
  const bool ousted =
      !overridden(key) && std::ranges::any_of(condition.causes, [&](const auto& cause) {
        return table_.reading_->overrides(cause);
      });
  if (!ousted) need(key).fail("has no effect without " + condition.need);
  erase(key);
  return false;
}

std::optional<std::string> Section::one_of(const Names& rivals) const {
  const bool flags_decide = std::ranges::any_of(
      rivals, [&](const std::string& key) { return has(key) && overridden(key); });
  std::optional<std::string> given;
  for (const std::string& key : rivals) {
    if (flags_decide && !overridden(key)) erase(key);
    if (!has(key)) continue;
    if (given) need(key).fail("cannot be combined with " + path_of(*given));
    given = key;
  }
  return given;
}

bool Section::overridden(std::string_view key) const {
  return table_.reading_->overrides(path_of(key));
}

void Section::put(std::string_view key, Node value) const {
  table_.node_->put(key, std::move(value));
  sort_keys();
}

void Section::erase(std::string_view key) const {
  table_.node_->erase(key);
}

}  // namespace slabflow
