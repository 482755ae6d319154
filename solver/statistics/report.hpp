#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "mesh/grid.hpp"
#include "mesh/ranks.hpp"
#include "output/host_data.hpp"
#include "solver/model/units.hpp"

namespace slabflow {

/// A value on each level, or on each face from floor to lid.
using Values = std::vector<double>;

template <class Value>
Values tabulate(int count, const Value& value_at) {
  Values values(count);
  for (int k = 0; k < count; ++k) values[k] = value_at(k);
  return values;
}

/// Completes rows of one value per level, of which each rank knows its own levels.
inline Values join_levels(Values rows, Levels own, int levels) {
  const auto row_count = static_cast<int>(rows.size()) / levels;
  const Values joined = ranks::join(tabulate(own.count() * row_count, [&](int n) {
    return rows[n % row_count * levels + own.begin + n / row_count];
  }));
  for (int n = 0; n < std::ssize(joined); ++n)
    rows[n % row_count * levels + n / row_count] = joined[n];
  return rows;
}

/// What a level reduction found, on all levels of the domain.
struct LevelSamples {
  Values values;  ///< [part][sample][level]
  int samples = 1;
  int levels = 0;

  [[nodiscard]] Values operator()(int sample, int part = 0) const {
    const auto row = std::span(values).subspan(
        static_cast<std::size_t>(part * samples + sample) * levels, levels);
    return {row.begin(), row.end()};
  }

  /// Of a sample on each cell's lower face.
  [[nodiscard]] Values on_faces(int sample, int part = 0, double lid = 0) const {
    Values faces = (*this)(sample, part);
    faces.push_back(lid);
    return faces;
  }
};

/// Collects a record, and lets later statistics build on earlier ones.
class Report {
 public:
  explicit Report(const Grid& grid) : grid_(grid) {}

  /// The number of values says whether they lie on levels or on faces.
  void profile(const std::string& name, const std::string& long_name, Units units, Values values) {
    const char* dimension = std::ssize(values) == grid_.nz ? "z" : "z_face";
    add({name, long_name, units.text(), {dimension}, std::move(values)});
  }

  void series(const std::string& name, const std::string& long_name, Units units, double value) {
    add({name, long_name, units.text(), {}, {value}});
  }

  void add(output::Variable variable) { record_.push_back(std::move(variable)); }

  [[nodiscard]] Values operator[](const std::string& name) const {
    return std::ranges::find(record_, name, &output::Variable::name)->values;
  }

  [[nodiscard]] double volume_mean(const Values& on_levels) const {
    double total = 0;
    for (int k = 0; k < grid_.nz; ++k) total += on_levels[k] * grid_.dz(k);
    return total / grid_.height();
  }

  output::Record finish() && { return std::move(record_); }

 private:
  const Grid& grid_;
  output::Record record_;
};

}  // namespace slabflow
