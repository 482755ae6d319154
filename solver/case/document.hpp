#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace slabflow {

/// Where a value was written: a file and its line, or a flag.
struct Origin {
  std::shared_ptr<const std::string> source;
  std::size_t line = 0;  ///< 0 for none

  /// `case.toml:12`.
  [[nodiscard]] std::string text() const;
};

/// A TOML value that remembers its origin and the order of its keys.
struct Node {
  enum class Kind : std::uint8_t { flag, number, text, list, table };

  Kind kind = Kind::table;
  double number = 0;  ///< of a flag, 0 or 1
  std::string text;
  std::list<Node> items;  ///< of a list or table; references outlive insertions
  std::string key;        ///< within the table that holds it
  Origin origin;

  static Node of_flag(bool flag);
  static Node of_number(double number);
  static Node of_text(std::string text);
  static Node of_numbers(const std::vector<double>& numbers);
  static Node of_texts(const std::vector<std::string>& texts);

  /// An item of this table, or null.
  Node* find(std::string_view name);
  /// Adds or replaces an item. A value without an origin takes this table's.
  Node& put(std::string_view name, Node value);
  void erase(std::string_view name);
};

constexpr int max_nesting = 16;

/// Throws InputError. Origins name `source`, and the line if `numbered`.
Node parse_toml(std::string_view text, const std::string& source, bool numbered = true);

/// A whole document, with a section for each table at the top. Every number reads back exactly.
std::string toml_document(const Node& root);

/// One value, on one line.
std::string toml_value(const Node& node);

}  // namespace slabflow
