#include "solver/case/sounding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "mesh/errors.hpp"
#include "solver/case/fields.hpp"
#include "solver/case/section.hpp"
#include "solver/case/text.hpp"

namespace slabflow {
namespace {

constexpr std::size_t max_levels = 20000;

struct Column {
  const char* name;
  Range range;
};

constexpr Column pressure{"surface pressure (hPa)",
                          {any_pressure.low / 100, any_pressure.high / 100}};
constexpr Column height{"height (m)", {0, 1e6}};
constexpr Column theta{"theta (K)", any_theta};
constexpr Column mixing_ratio{"mixing ratio (g/kg)", {0, 1000 * any_humidity.high}};
constexpr Column total_water{"qt (kg/kg)", any_humidity};
constexpr Column wind_u{"u (m/s)", {-500, 500}};
constexpr Column wind_v{"v (m/s)", {-500, 500}};
constexpr Column subgrid_energy{"subgrid energy", any_number};

constexpr std::array wrf_surface{pressure, theta, mixing_ratio};
constexpr std::array wrf_level{height, theta, mixing_ratio, wind_u, wind_v};
constexpr std::array dales_level{height, theta, total_water, wind_u, wind_v, subgrid_energy};

double specific_humidity(double grams_per_kilogram_of_dry_air) {
  return grams_per_kilogram_of_dry_air / (1000 + grams_per_kilogram_of_dry_air);
}

/// Also as Fortran writes numbers: `+1.5D-2`.
std::optional<double> number_in(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::string plain(word);
  std::ranges::replace_if(plain, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  double value = 0;
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

/// One line that is neither blank nor a comment.
struct Row {
  std::string origin;
  std::vector<std::string_view> words;

  [[noreturn]] void fail(const std::string& problem) const {
    throw InputError(origin + ": " + problem);
  }

  /// A damaged line of numbers must not pass for a heading.
  [[nodiscard]] bool is_heading() const {
    const auto numeric = [](std::string_view word) {
      return word.find_first_not_of("0123456789+-.,eEdD") == std::string_view::npos &&
             std::ranges::any_of(word, is_digit);
    };
    return words.size() < wrf_surface.size() ||
           (is_letter(words[0][0]) && words.size() != dales_level.size()) ||
           2 * static_cast<std::size_t>(std::ranges::count_if(words, numeric)) <= words.size();
  }

  [[nodiscard]] std::vector<double> numbers(std::span<const Column> columns) const {
    std::vector<double> values;
    for (const std::string_view word : words) {
      const std::optional<double> value = number_in(word);
      if (!value) {
        fail(cited(word) + " is not a number" +
             (word.find(',') == std::string_view::npos ? ""
                                                       : "; use a decimal point and no commas"));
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
      const auto& [name, range] = columns[n];
      if (range.holds(values[n])) continue;
      fail(fmt::format("{} must lie between {:g} and {:g}, but is {}", name, range.low, range.high,
                       values[n]));
    }
    return values;
  }
};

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

/// The rows from the first line of numbers on.
std::vector<Row> rows_in(std::string_view text, const std::string& source) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<Row> rows;
  std::size_t number = 0;
  for (const std::string_view feed : split(text, "\n")) {
    for (const std::string_view line : split(trimmed(feed, "\r"), "\r")) {
      ++number;
      Row row{.origin = {}, .words = words_in(line.substr(0, line.find_first_of("#!")))};
      if (row.words.empty() || (rows.empty() && row.is_heading())) continue;
      row.origin = fmt::format("{}:{}", source, number);
      if (rows.size() > max_levels)
        row.fail(fmt::format("is past the limit of {} levels", max_levels));
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace

Sounding parse_sounding(std::string_view text, const std::string& source) {
  const std::vector<Row> rows = rows_in(text, source);
  if (rows.size() < 2)
    throw InputError(source + ": a sounding needs at least two lines of numbers");
  const bool dales = rows.front().words.size() >= dales_level.size();

  Sounding sounding{.profiles = {{"theta", {}, {}}, {"qt", {}, {}}, {"u", {}, {}}, {"v", {}, {}}},
                    .surface_pressure = {}};
  const auto add = [&](std::size_t profile, double z, double value) {
    const bool is_mixing_ratio = !dales && sounding.profiles[profile].field == "qt";
    sounding.profiles[profile].z.push_back(z);
    sounding.profiles[profile].values.push_back(is_mixing_ratio ? specific_humidity(value) : value);
  };

  if (!dales) {
    const std::vector<double> surface = rows[0].numbers(wrf_surface);
    sounding.surface_pressure = 100 * surface[0];
    if (rows[1].numbers(wrf_level)[0] > 0) {
      add(0, 0, surface[1]);
      add(1, 0, surface[2]);
    }
  }
  for (const Row& row : std::span(rows).subspan(dales ? 0 : 1)) {
    const std::vector<double> level = dales ? row.numbers(dales_level) : row.numbers(wrf_level);
    const std::vector<double>& heights = sounding.profiles.back().z;
    if (!heights.empty() && level[0] <= heights.back()) {
      row.fail(fmt::format("heights must rise, but {} follows {}", level[0], heights.back()));
    }
    for (std::size_t n = 0; n < sounding.profiles.size(); ++n) add(n, level[0], level[n + 1]);
  }
  return sounding;
}

}  // namespace slabflow
