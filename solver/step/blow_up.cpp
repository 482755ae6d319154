#include "solver/step/blow_up.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mesh/ranks.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {
namespace {

template <class Real>
struct Magnitude {
  FieldRange<Real> fields;

  SLABFLOW_INLINE Samples<1> operator()(const Cell& cell, int part) const {
    return {magnitude(fields[part][cell.index])};
  }
};

template <class Real>
std::string describe_worst(const Model<Real>& model, int field, int k) {
  const Layout& layout = model.layout;
  const auto level =
      download(model.fields()[field] + layout.start_of(k), layout.plane - layout.images);
  Cell worst = layout.cell(0, 0, layout.levels.begin);
  for (std::int64_t n = 0; n < layout.cells_in({0, 1}); ++n) {
    const Cell cell = layout.nth_cell(n, layout.levels.begin);
    if (magnitude(level[cell.index]) > magnitude(level[worst.index])) worst = cell;
  }
  const Grid& grid = model.setup.grid;
  return fmt::format("{} is {:.4g} in cell ({}, {}, {}), at x = {:.6g}, y = {:.6g}, z = {:.6g}",
                     model.setup.fields[field].name, level[worst.index] + model.offsets[field],
                     worst.i, worst.j, k, (worst.i + 0.5) * grid.dx(), (worst.j + 0.5) * grid.dy(),
                     grid.z_centre(k));
}

}  // namespace

template <class Real>
void report_blow_up(const Model<Real>& model, double time, const std::string& cause) {
  const int nz = model.layout.nz;
  std::vector<double> largest =
      LevelReduction(model.layout)
          .to_host<Largest, 1>(Magnitude<Real>{model.fields()}, model.field_count);
  ranks::max(largest);
  // The first field that is not finite, or else the fastest wind.
  auto worst = std::ranges::find(largest, INFINITY);
  if (worst == largest.end()) {
    worst = std::max_element(largest.begin(), largest.begin() + Case::velocities * nz);
  }
  const auto place = static_cast<int>(worst - largest.begin());
  const bool here = model.layout.levels.holds(place % nz);
  const std::string where =
      ranks::first_text(here ? describe_worst(model, place / nz, place % nz) : "");
  throw BlowUp(fmt::format("the flow blew up at t = {:.6g}: {}; {}", time, cause, where));
}

template void report_blow_up(const Model<float>&, double, const std::string&);
template void report_blow_up(const Model<double>&, double, const std::string&);

}  // namespace slabflow
