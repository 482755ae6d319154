#include "solver/case/sounding_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "mesh/errors.hpp"

namespace slabflow::sounding {
namespace {

/// What programs write in the place of a number: asterisks on overflow, NaN, a spreadsheet's `NA`.
bool is_placeholder(std::string_view word) {
  const std::optional<double> value = number_in(word);
  return value ? !std::isfinite(*value)
               : word.find_first_not_of('*') == std::string_view::npos || word == "NA";
}

bool is_numeric(std::string_view word) {
  return word.find_first_not_of("0123456789+-.,eEdD*") == std::string_view::npos &&
         std::ranges::any_of(word, is_digit);
}

bool stands_for_number(std::string_view word) {
  return is_numeric(word) || is_placeholder(word);
}

std::size_t count_of_numbers(const Row& row) {
  return static_cast<std::size_t>(std::ranges::count_if(row.words, stands_for_number));
}

/// A comma within a word separates numbers only if nothing else does: it may be a decimal comma.
std::vector<std::string_view> words_in(std::string_view line) {
  const auto words_between = [&](std::string_view separators) {
    std::vector<std::string_view> words = split(line, separators);
    for (std::string_view& word : words) word = trimmed(word, "\"'");
    for (std::string_view& word : words) word = word.substr(0, word.find_last_not_of(',') + 1);
    std::erase(words, "");
    return words;
  };
  const std::vector<std::string_view> words = words_between(" \t;");
  return words.size() == 1 ? words_between(" \t;,") : words;
}

/// A spreadsheet's `#N/A` or `#DIV/0!` starts no comment.
std::string_view without_comment(std::string_view line) {
  const std::size_t start = line.find_first_of("#!");
  if (start == std::string_view::npos) return line;
  const auto marks_an_error = [&](const char* mark) {
    return line.substr(start).starts_with(mark);
  };
  return std::ranges::any_of(std::array{"#N/A", "#DIV/0!", "#NUM!", "#REF!", "#VALUE!"},
                             marks_an_error)
             ? line
             : line.substr(0, start);
}

}  // namespace

std::optional<double> number_in(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::string plain(word);
  std::ranges::replace_if(plain, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  double value = 0;
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

void Row::fail(const std::string& problem) const {
  throw InputError(fmt::format("{}:{}: {}", source, line, problem));
}

std::vector<double> Row::numbers(std::span<const Column> columns) const {
  std::vector<double> values;
  for (const std::string_view word : words) {
    const std::optional<double> value = number_in(word);
    if (!value) {
      fail(cited(word) + " is not a number" +
           (word.contains(',') ? "; use a decimal point and no commas" : ""));
    }
    values.push_back(*value);
  }
  if (values.size() != columns.size()) {
    Names names;
    for (const Column& column : columns) names.emplace_back(column.name);
    fail(fmt::format("has {} numbers, but needs {}: {}", values.size(), columns.size(),
                     joined(names)));
  }
  for (std::size_t n = 0; n < columns.size(); ++n) {
    const auto& [name, range, round_off] = columns[n];
    if (!Range{range.low - round_off, range.high}.holds(values[n])) {
      fail(fmt::format("{} must lie between {:g} and {:g}, but is {}", name, range.low, range.high,
                       values[n]));
    }
    values[n] = std::max(values[n], range.low);
  }
  return values;
}

Row Row::before_text() const {
  Row numeric{source, line, {}};
  for (const std::string_view word : words) {
    for (const std::string_view piece : split(word, ",")) {
      if (!number_in(piece)) return numeric;
      numeric.words.push_back(piece);
    }
  }
  return numeric;
}

bool Row::is_data() const {
  // `Launch 12 5 2020` is a title, but no title is a word and five numbers.
  return words.size() >= 3 && 2 * count_of_numbers(*this) > words.size() &&
         std::ranges::any_of(words, is_numeric) &&
         (!is_letter(words[0][0]) || is_placeholder(words[0]) || words.size() == 6);
}

bool Row::resembles_data() const {
  if (words.size() == 1) return is_numeric(words[0]);  // asterisks alone rule off a heading
  return is_data() || (stands_for_number(words[0]) &&
                       (2 * count_of_numbers(*this) >= words.size() || words.size() == 6));
}

bool Row::has_only_whole_numbers() const {
  return std::ranges::none_of(words, [](std::string_view word) {
    return is_placeholder(word) || (is_numeric(word) && word.find_first_of(".*") != word.npos);
  });
}

std::vector<Row> rows_in(std::string_view text, std::string_view source) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<Row> rows;
  std::size_t number = 0;
  for (const std::string_view feed : split(text, "\n")) {
    for (const std::string_view line : split(trimmed(feed, "\r"), "\r")) {
      Row row{source, ++number, words_in(without_comment(line))};
      if (!row.words.empty()) rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace slabflow::sounding
