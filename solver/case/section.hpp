#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "solver/case/document.hpp"
#include "solver/case/text.hpp"

// Checked access to a case's document. Reading also turns the document into the settings in force:
// defaults are written into it, and formulas without variables become numbers.
namespace slabflow {

/// The values that a number may take, ends included.
struct Range {
  double low = 0;
  double high = 0;
  const char* advice = "";  ///< ends the message about a value outside

  [[nodiscard]] bool holds(double value) const { return low <= value && value <= high; }
};

constexpr Range any_number{-1e18, 1e18};
constexpr Range positive{1e-12, 1e12};
constexpr Range not_negative{0, 1e12};
constexpr Range any_speed{-1e6, 1e6};
constexpr Range any_seed{0, 4294967295};

/// What all parts of one document share.
struct Reading {
  Names overridden;               ///< keys that the command line set
  std::set<std::string> offered;  ///< keys that the schema would have accepted

  /// Whether the command line set `path` or a table that holds it.
  [[nodiscard]] bool overrides(std::string_view path) const;
};

class Section;

/// One value. Each accessor throws InputError, naming file, line and key, if it does not fit.
class Entry {
 public:
  Entry(Node& node, std::string path, Reading& reading);

  [[nodiscard]] double number(Range range) const;
  [[nodiscard]] std::int64_t whole(Range range) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] const std::string& text() const;
  /// The items of a list, which must be `count` if that is given.
  [[nodiscard]] std::vector<Entry> items(std::optional<std::size_t> count = {}) const;
  [[nodiscard]] std::vector<double> numbers(Range range,
                                            std::optional<std::size_t> count = {}) const;
  /// The place of this text among `options`.
  [[nodiscard]] std::size_t choice(const Names& options) const;
  /// A list of some of `options`, each at most once.
  [[nodiscard]] Names choices(const Names& options) const;
  /// A table that holds no other keys than `keys`. `hint` ends the message about any other.
  [[nodiscard]] Section section(Names keys, std::string_view hint = {}) const;

  [[nodiscard]] bool is(Node::Kind kind) const { return node_->kind == kind; }
  /// Refuses a formula that uses other variables than `allowed`, and returns whether it uses any.
  [[nodiscard]] bool uses_variables(const Names& allowed) const;
  /// `case.toml:12: time.end`.
  [[nodiscard]] std::string origin() const;
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  friend class Section;
  void expect(Node::Kind kind, std::string_view what) const;

  Node* node_;
  std::string path_;
  Reading* reading_;
};

/// Why a key would have no effect, and the keys that decide that.
struct Condition {
  bool holds = false;
  std::string need;
  Names causes;
};

/// A table and the keys that it may hold.
class Section {
 public:
  [[nodiscard]] bool empty() const { return table_.node_->items.empty(); }
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] std::optional<Entry> find(std::string_view key) const;
  [[nodiscard]] Entry need(std::string_view key) const;
  /// The value at a dotted path through tables that have been read.
  [[nodiscard]] Entry at(std::string_view path) const;
  /// The value of `key`, which becomes `fallback` if it is absent.
  [[nodiscard]] Entry get(std::string_view key, Node fallback) const;
  [[nodiscard]] double number(std::string_view key, Range range, double fallback) const;
  [[nodiscard]] std::optional<double> number_if_given(std::string_view key, Range range) const;
  /// The unchecked text of a key in a table that has yet to be read, or else empty.
  [[nodiscard]] std::string peek(std::string_view table, std::string_view key) const;
  /// An absent table reads as an empty one.
  [[nodiscard]] Section section(std::string_view key, Names keys, std::string_view hint = {}) const;

  /// One of `options`, which name the enumerators in their order; the first if `key` is absent.
  template <class Enum>
  [[nodiscard]] Enum choice(std::string_view key, const Names& options) const {
    return static_cast<Enum>(get(key, Node::of_text(options.front())).choice(options));
  }

  /// Whether `condition` holds. If not, `key` is refused rather than ignored, except that a key of
  /// the file yields to a cause from the command line.
  [[nodiscard]] bool applies(std::string_view key, const Condition& condition) const;

  /// Which of these rival keys is given, if any. One from the command line ousts the file's.
  [[nodiscard]] std::optional<std::string> one_of(const Names& rivals) const;

  [[nodiscard]] bool overridden(std::string_view key) const;
  void put(std::string_view key, Node value) const;
  void erase(std::string_view key) const;
  [[noreturn]] void fail(const std::string& problem) const { table_.fail(problem); }

 private:
  friend class Entry;
  Section(Entry table, Names keys, std::string_view hint);
  [[nodiscard]] std::string path_of(std::string_view key) const;
  void sort_keys() const;

  Entry table_;
  Names keys_;
};

}  // namespace slabflow
