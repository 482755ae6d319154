#include <fmt/core.h>
#include <toml++/toml.h>

#include "mesh/errors.hpp"
#include "solver/case/document.hpp"
#include "solver/case/text.hpp"

namespace slabflow {
namespace {

// toml++ limits the nesting of brackets but not of dotted keys, and recurses through both. Of any
// two dots in a row in a key, this counts at least one; it skips the decimal points in a list.
void limit_dotted_keys(std::string_view text, const std::string& source) {
  constexpr std::size_t max_dots = 5000;
  std::size_t dots = 0;
  bool after_comma = false;
  char previous = 0;
  for (const char c : text) {
    if (c == '.' && !(after_comma && is_digit(previous)) && ++dots > max_dots) {
      throw InputError(
          fmt::format("{}: has over {} dots outside lists of numbers; keys may nest "
                      "at most {} deep",
                      source, max_dots, max_nesting));
    }
    if (c == '.' || c == ',') after_comma = c == ',';
    previous = c;
  }
}

class Converter {
 public:
  Converter(const std::string& source, bool numbered)
      : source_(std::make_shared<const std::string>(source)), numbered_(numbered) {}

  [[nodiscard]] Origin origin(const toml::source_region& region) const {
    return {source_, numbered_ ? region.begin.line : 0};
  }

  [[nodiscard]] Node convert(const toml::node& value, int depth) const {
    const Origin where = origin(value.source());
    if (depth > max_nesting) {
      throw InputError(
          fmt::format("{}: values may nest at most {} deep", where.text(), max_nesting));
    }
    Node node = leaf(value);
    node.origin = where;
    if (const toml::table* table = value.as_table()) {
      for (const auto& [key, item] : *table) {
        node.items.push_back(convert(item, depth + 1));
        node.items.back().key = key.str();
      }
    } else if (const toml::array* array = value.as_array()) {
      for (const toml::node& item : *array) node.items.push_back(convert(item, depth + 1));
    }
    return node;
  }

 private:
  /// The value without its items.
  [[nodiscard]] Node leaf(const toml::node& value) const {
    if (const auto* flag = value.as_boolean()) return Node::of_flag(flag->get());
    if (const auto* whole = value.as_integer()) {
      return Node::of_number(static_cast<double>(whole->get()));
    }
    if (const auto* real = value.as_floating_point()) return Node::of_number(real->get());
    if (const auto* text = value.as_string()) return Node::of_text(text->get());
    if (value.is_array()) return Node::of_numbers({});
    if (value.is_table()) return {};
    throw InputError(origin(value.source()).text() +
                     ": no key takes a date or a time of day; times are in seconds");
  }

  std::shared_ptr<const std::string> source_;
  bool numbered_;
};

}  // namespace

Node parse_toml(std::string_view text, const std::string& source, bool numbered) {
  limit_dotted_keys(text, source);
  const Converter converter(source, numbered);
  try {
    Node root = converter.convert(toml::parse(text), 0);
    root.origin.line = 0;
    return root;
  } catch (const toml::parse_error& error) {
    std::string message =
        fmt::format("{}: {}", converter.origin(error.source()).text(), error.description());
    const std::vector<std::string_view> lines = split(text, "\n");
    const std::size_t line = error.source().begin.line;
    if (numbered && 1 <= line && line <= lines.size()) {
      message += ", in " + cited(trimmed(lines[line - 1]));
    }
    throw InputError(message);
  }
}

}  // namespace slabflow
