#include "solver/case/sounding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <ranges>
#include <span>
#include <tuple>

#include "mesh/errors.hpp"
#include "solver/case/fields.hpp"
#include "solver/case/sounding_rows.hpp"

namespace slabflow {
namespace {

using sounding::Column;
using sounding::number_in;
using sounding::Row;
using Rows = std::span<const Row>;

constexpr std::size_t max_levels = 20000;

constexpr Column surface_hpa{"surface pressure (hPa)",
                             {any_pressure.low / 100, any_pressure.high / 100}};
constexpr Column height{"height (m)", {0, 1e6}};
constexpr Column theta{"theta (K)", any_theta};
// A model's own mean profile can hold a trace of negative water.
constexpr Column grams{"mixing ratio (g/kg)", {0, 1000 * any_humidity.high}, 1e-3};
constexpr Column kilograms{"mixing ratio (kg/kg)", any_humidity, 1e-6};
constexpr Column total_water{"qt (kg/kg)", any_humidity, 1e-6};
constexpr Column wind_u{"u (m/s)", {-500, 500}};
constexpr Column wind_v{"v (m/s)", {-500, 500}};

constexpr Column unused(const char* name) {
  return {name, any_number};
}

constexpr std::array cm1_level{height, theta, grams, wind_u, wind_v};
constexpr std::array dales_level{height, theta,  total_water,
                                 wind_u, wind_v, unused("subgrid energy")};
constexpr std::array sam_head{unused("day"), Column{"number of levels", {1, 1e6}}, surface_hpa};

struct Level {
  double z = 0;
  double theta = 0;
  double qt = 0;
  double u = 0;
  double v = 0;
};

/// A file whose layout is known.
struct Layout {
  Rows levels;
  std::function<Level(const Row&)> read;  ///< takes the rows in their order
  /// The height of a row that may be damaged, if that can be told.
  std::function<std::optional<double>(const Row&)> height_of = [](const Row& row) {
    return number_in(row.words[0]);
  };
  std::optional<double> surface_pressure = {};
  std::optional<Level> ground = {};  ///< theta and qt only
};

double specific_humidity(double grams_per_kilogram_of_dry_air) {
  return grams_per_kilogram_of_dry_air / (1000 + grams_per_kilogram_of_dry_air);
}

Level read_cm1_level(const Row& row) {
  const std::vector<double> n = row.numbers(cm1_level);
  return {n[0], n[1], specific_humidity(n[2]), n[3], n[4]};
}

Layout cm1_layout(Rows rows) {
  const std::vector<double> surface = rows[0].numbers(std::array{surface_hpa, theta, grams});
  return {.levels = rows.subspan(1),
          .read = read_cm1_level,
          .surface_pressure = 100 * surface[0],
          .ground = Level{.theta = surface[1], .qt = specific_humidity(surface[2])}};
}

Layout dales_layout(Rows rows) {
  return {.levels = rows, .read = [](const Row& row) {
            const std::vector<double> n = row.numbers(dales_level);
            return Level{n[0], n[1], n[2], n[3], n[4]};
          }};
}

/// Its heights are above the sea. As in WRF, the values at 2 and 10 m are no part of the profiles.
Layout wrf_column_layout(Rows rows) {
  const std::vector<double> surface = rows[0].numbers(
      std::array{Column{"terrain height (m)", {-500, 1e4}}, unused("u at 10 m"),
                 unused("v at 10 m"), unused("temperature at 2 m"), unused("mixing ratio at 2 m"),
                 Column{"surface pressure (Pa)", any_pressure}});
  const double terrain = surface[0];
  const Column altitude{"height above the sea (m)", {terrain, height.range.high}};
  return {.levels = rows.subspan(1),
          .read =
              [=](const Row& row) {
                const auto n = row.numbers(std::array{altitude, wind_u, wind_v, theta, kilograms});
                return Level{n[0] - terrain, n[3], specific_humidity(1000 * n[4]), n[1], n[2]};
              },
          .height_of =
              [=](const Row& row) {
                return number_in(row.words[0]).transform([=](double z) { return z - terrain; });
              },
          .surface_pressure = surface[5]};
}

/// Flags in the namelist of UCLA-LES change what the columns mean, and the file does not show them.
void refuse_other_ucla_flags(Rows rows) {
  std::vector<std::array<double, 3>> levels;
  for (const Row& row : rows) {
    const Row numeric = row.before_text();
    if (numeric.words.size() != cm1_level.size()) break;
    const auto at = [&](int column) { return number_in(numeric.words[column]).value_or(0); };
    levels.push_back({at(0), at(1), at(2)});
  }
  const auto refuse = [&](const char* column, const char* meaning, const char* wanted) {
    rows[0].fail(fmt::format("in this UCLA-LES sounding, column {} seems to hold {}; give {}",
                             column, meaning, wanted));
  };
  if (levels.size() > 2 && levels[0][0] > levels[1][0] && levels[1][0] > levels[2][0]) {
    refuse("1", "pressures (ipsflg = 0)", "heights in m");
  }
  if (levels.size() < 2) return;
  if (std::ranges::all_of(levels | std::views::drop(1),
                          [&](const auto& level) { return level[1] < levels[0][1]; }) &&
      levels.back()[1] < levels[0][1] - 5) {
    refuse("2", "temperatures (itsflg = 2)", "theta");
  }
  const double wettest =
      std::ranges::max(levels, {}, [](const auto& level) { return level[2]; })[2];
  if (wettest > 0.1 && wettest <= 1 && levels[0][1] > 280) {
    refuse("3", "relative humidities (irsflg = 0)",
           "g/kg. For air this dry, use the layout of CM1, with a surface line");
  }
}

/// The first level has the surface pressure in the place of its height, 0.
Layout ucla_layout(Rows rows) {
  refuse_other_ucla_flags(rows);
  const Row* first = rows.data();
  return {.levels = rows,
          .read =
              [=](const Row& row) {
                Level level = read_cm1_level(row);
                if (&row == first) level.z = 0;
                return level;
              },
          .surface_pressure = 100 * first->numbers(cm1_level)[0]};
}

/// Finds the heights of pressure levels from the ground up, with SAM's own constants.
class Hypsometer {
 public:
  explicit Hypsometer(double surface_pressure) : pressure_(surface_pressure) {}

  double climb_to(double pressure, double potential_temperature) {
    const double temperature = potential_temperature * std::pow(pressure / 1000, 287.0 / 1004);
    z_ += 287 / 9.81 * std::midpoint(temperature_.value_or(temperature), temperature) *
          std::log(pressure_ / pressure);
    pressure_ = pressure;
    temperature_ = temperature;
    return z_;
  }

  /// Roughly, from the last level.
  [[nodiscard]] double height_at(double pressure) const {
    return z_ + 287 / 9.81 * temperature_.value_or(0) * std::log(pressure_ / pressure);
  }

 private:
  double z_ = 0;
  double pressure_;
  std::optional<double> temperature_;
};

bool starts_sam_block(Rows rows) {
  const std::vector<std::string_view> head = rows[0].before_text().words;
  if (rows.size() < 2 || head.size() != sam_head.size() || rows[1].words.size() != 6) return false;
  const double count = number_in(head[1]).value_or(0);
  return count == std::floor(count) && Range{300, 1200}.holds(number_in(head[2]).value_or(0));
}

/// The first block. Those after it are for later days.
Layout sam_layout(Rows rows) {
  const std::vector<double> head = rows[0].before_text().numbers(sam_head);
  rows = rows.subspan(1);
  std::size_t count = 1;
  while (count < rows.size() && !starts_sam_block(rows.subspan(count)) &&
         (static_cast<double>(count) < head[1] || rows[count].before_text().words.size() > 3)) {
    ++count;
  }
  const auto z_of = [&](std::size_t n) { return number_in(rows[n].words[0]).value_or(0); };
  const bool by_height = count < 2 || z_of(1) > z_of(0);
  const std::array columns{by_height ? height : unused("height (m)"),
                           by_height ? unused("pressure (hPa)")
                                     : Column{"pressure (hPa)", {1e-6, surface_hpa.range.high}},
                           theta,
                           grams,
                           wind_u,
                           wind_v};
  const auto air = std::make_shared<Hypsometer>(head[2]);
  Layout layout{.levels = rows.first(count),
                .read =
                    [=](const Row& row) {
                      const std::vector<double> n = row.numbers(columns);
                      return Level{by_height ? n[0] : air->climb_to(n[1], n[2]), n[2],
                                   specific_humidity(n[3]), n[4], n[5]};
                    },
                .surface_pressure = 100 * head[2]};
  if (!by_height) {
    layout.height_of = [=](const Row& row) {
      return number_in(row.words.size() > 1 ? row.words[1] : "").transform([&](double pressure) {
        return air->height_at(pressure);
      });
    };
  }
  return layout;
}

/// DALES skips two lines, whatever they hold. Yet they may be missing, and a level be in their
/// place.
bool is_dales_heading(const Row& row) {
  return row.line < 3 && row.has_only_whole_numbers();
}

/// Where the numbers start. A damaged line of them must not pass for a heading.
std::size_t first_data_row(Rows rows) {
  const auto third = std::ranges::find(rows, 3, &Row::line);
  const bool dales = third != rows.end() && third->words.size() == dales_level.size();
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const Row& row = rows[n];
    if (starts_sam_block(rows.subspan(n))) return n;
    if (dales && is_dales_heading(row) && row.words.size() < cm1_level.size()) continue;
    if (row.is_data()) return n;
  }
  return rows.size();
}

/// The first level of DALES or UCLA-LES follows the headings directly, with no line to mark it.
void refuse_damaged_first_levels(Rows headings, std::span<const Column> columns) {
  const bool dales = columns.size() == dales_level.size();
  for (const Row& row : headings) {
    if (!row.resembles_data() || (dales && is_dales_heading(row))) continue;
    try {
      std::ignore = row.numbers(columns);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}. If this line is a heading, start it with #", error.what()));
    }
  }
}

Layout layout_of(Rows all, const std::string& source) {
  const Rows headings = all.first(first_data_row(all));
  const Rows rows = all.subspan(headings.size());
  if (rows.size() < 2) {
    throw InputError(source + ": a sounding needs at least two lines of numbers");
  }
  if (starts_sam_block(rows)) return sam_layout(rows);

  // One damaged line does not decide the layout.
  const Rows sample = rows.subspan(1, std::min<std::size_t>(rows.size() - 1, 5));
  const auto rows_of = [&](std::size_t width) {
    return std::ranges::count(sample, width, [](const Row& row) { return row.words.size(); });
  };
  const std::size_t first_width = rows[0].words.size();
  const bool narrow = rows_of(cm1_level.size()) > rows_of(dales_level.size());
  if (narrow && first_width == 6) return wrf_column_layout(rows);
  if (first_width >= 6 || rows_of(dales_level.size()) > rows_of(cm1_level.size())) {
    refuse_damaged_first_levels(headings, dales_level);
    return dales_layout(rows);
  }
  if (first_width == cm1_level.size() &&
      Range{500, 1100}.holds(number_in(rows[0].words[0]).value_or(0))) {
    refuse_damaged_first_levels(headings, cm1_level);
    return ucla_layout(rows);
  }
  return cm1_layout(rows);
}

/// All levels up to the first fault. That fault is thrown if it touches the heights up to `reach`.
std::vector<Level> read_levels(const Layout& layout, double reach) {
  std::vector<Level> levels;
  try {
    for (const Row& row : layout.levels) {
      if (levels.size() == max_levels) {
        row.fail(fmt::format("is past the limit of {} levels", max_levels));
      }
      const Level level = layout.read(row);
      if (!levels.empty() && level.z <= levels.back().z) {
        row.fail(fmt::format("heights must rise, but {:g} follows {:g}", level.z, levels.back().z));
      }
      levels.push_back(level);
    }
  } catch (const InputError&) {
    // One height that is far too large puts sound levels behind the fault.
    const auto is_needed = [&](const Row& row) {
      return row.words.size() > 3 && Range{0, reach}.holds(layout.height_of(row).value_or(-1));
    };
    if (levels.empty() || levels.back().z < reach ||
        std::ranges::any_of(layout.levels.subspan(levels.size()), is_needed)) {
      throw;
    }
  }
  return levels;
}

}  // namespace

Sounding parse_sounding(std::string_view text, const std::string& source, double reach) {
  const std::vector<Row> rows = sounding::rows_in(text, source);
  const Layout layout = layout_of(rows, source);
  const std::vector<Level> levels = read_levels(layout, reach);

  const auto profile_of = [&](const char* field, double Level::* value, bool from_ground) {
    Sounding::Profile profile{field, {}, {}};
    const auto add = [&](const Level& level) {
      profile.z.push_back(level.z);
      profile.values.push_back(level.*value);
    };
    if (from_ground && layout.ground && levels.front().z > 0) add(*layout.ground);
    std::ranges::for_each(levels, add);
    return profile;
  };
  return {{profile_of("theta", &Level::theta, true), profile_of("qt", &Level::qt, true),
           profile_of("u", &Level::u, false), profile_of("v", &Level::v, false)},
          layout.surface_pressure};
}

}  // namespace slabflow
