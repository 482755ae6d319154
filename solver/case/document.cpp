#include "solver/case/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "solver/case/text.hpp"

namespace slabflow {
namespace {

Node node_of(Node::Kind kind, double number = 0) {
  Node node;
  node.kind = kind;
  node.number = number;
  return node;
}

std::string toml_string(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += is_control(c) ? fmt::format("\\u{:04X}", static_cast<int>(c)) : std::string(1, c);
  }
  return '"' + escaped + '"';
}

std::string toml_section(const std::string& header, const Node& table) {
  std::string text = '\n' + header + '\n';
  for (const Node& item : table.items) text += fmt::format("{} = {}\n", item.key, toml_value(item));
  return text;
}

}  // namespace

std::string Origin::text() const {
  if (!source) return "default";
  return line > 0 ? fmt::format("{}:{}", *source, line) : *source;
}

Node Node::of_flag(bool flag) {
  return node_of(Kind::flag, flag ? 1 : 0);
}

Node Node::of_number(double number) {
  return node_of(Kind::number, number);
}

Node Node::of_text(std::string text) {
  Node node = node_of(Kind::text);
  node.text = std::move(text);
  return node;
}

Node Node::of_numbers(const std::vector<double>& numbers) {
  Node list = node_of(Kind::list);
  for (const double number : numbers) list.items.push_back(of_number(number));
  return list;
}

Node Node::of_texts(const std::vector<std::string>& texts) {
  Node list = node_of(Kind::list);
  for (const std::string& text : texts) list.items.push_back(of_text(text));
  return list;
}

Node* Node::find(std::string_view name) {
  const auto found = std::ranges::find(items, name, &Node::key);
  return found == items.end() ? nullptr : &*found;
}

Node& Node::put(std::string_view name, Node value) {
  value.key = name;
  if (!value.origin.source) value.origin = origin;
  for (Node& item : value.items) {
    if (!item.origin.source) item.origin = value.origin;
  }
  Node* existing = find(name);
  return existing != nullptr ? *existing = std::move(value) : items.emplace_back(std::move(value));
}

void Node::erase(std::string_view name) {
  items.remove_if([&](const Node& item) { return item.key == name; });
}

std::string toml_value(const Node& node) {
  if (node.kind == Node::Kind::flag) return node.number != 0 ? "true" : "false";
  if (node.kind == Node::Kind::number)
    return node.number == 0 ? "0" : fmt::format("{}", node.number);
  if (node.kind == Node::Kind::text) return toml_string(node.text);
  const bool table = node.kind == Node::Kind::table;
  Names items;
  for (const Node& item : node.items) {
    items.push_back(table ? item.key + " = " + toml_value(item) : toml_value(item));
  }
  if (!table) return '[' + joined(items) + ']';
  return items.empty() ? "{}" : "{ " + joined(items) + " }";
}

std::string toml_document(const Node& root) {
  std::string head;
  std::string sections;
  for (const Node& item : root.items) {
    if (item.kind == Node::Kind::table) {
      if (!item.items.empty()) sections += toml_section('[' + item.key + ']', item);
    } else if (item.kind == Node::Kind::list) {
      for (const Node& table : item.items) sections += toml_section("[[" + item.key + "]]", table);
    } else {
      head += fmt::format("{} = {}\n", item.key, toml_value(item));
    }
  }
  return head + sections;
}

}  // namespace slabflow
