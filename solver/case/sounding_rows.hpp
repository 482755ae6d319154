#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/case/section.hpp"

// The lines of a sounding file, whatever its layout.
namespace slabflow::sounding {

struct Column {
  const char* name = "";
  Range range;
  double round_off = 0;  ///< a value this little below the range counts as its end
};

/// Also as Fortran writes numbers: `+1.5D-2`.
std::optional<double> number_in(std::string_view word);

/// One line that is neither blank nor a comment. It points into the file's text and name.
struct Row {
  std::string_view source;
  std::size_t line = 0;
  std::vector<std::string_view> words;

  [[noreturn]] void fail(const std::string& problem) const;
  /// Throws InputError unless there is one number for each column, within its range.
  [[nodiscard]] std::vector<double> numbers(std::span<const Column> columns) const;
  /// The same line up to its first word of text, with every comma as a separator.
  [[nodiscard]] Row before_text() const;

  /// Most of three or more words are numbers, sound or damaged.
  [[nodiscard]] bool is_data() const;
  /// It may be what is left of a line of numbers, though it `is_data` no longer.
  [[nodiscard]] bool resembles_data() const;
  /// Nothing in it but whole numbers and text, as in a date.
  [[nodiscard]] bool has_only_whole_numbers() const;
};

std::vector<Row> rows_in(std::string_view text, std::string_view source);

}  // namespace slabflow::sounding
