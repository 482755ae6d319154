// Runs a case, then finds the drag that a forest would put on its wind: a slab kernel with a level
// term of its own, under each strategy.

#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "kernels/launch/launcher.hpp"
#include "kernels/launch/level_reduction.hpp"
#include "mesh/machine.hpp"
#include "mesh/site.hpp"
#include "solver/case/reader.hpp"
#include "solver/step/launch_plan.hpp"
#include "solver/step/simulation.hpp"

using namespace slabflow;

/// The level term: leaf area thins out with height.
template <class Real>
struct Canopy {
  Real drag_per_metre;

  SLABFLOW_INLINE void compute(const Column<Real>& column, int k) {
    drag_per_metre = Real(0.02) * std::exp(static_cast<Real>(-column.z_centre(k) / 30));
  }
};

using CanopyLevel = LevelTerms<double, Canopy>;

struct DragKernel : SlabKernel<CanopyLevel, 1> {
  Field<double, Axis::x> u;
  double* drag;

  SLABFLOW_INLINE Result operator()(const Cell& cell, const Level& level, int /*part*/,
                                    bool /*wants_rates*/) const {
    const double wind = u.near(Centre{cell});
    return {{-level.drag_per_metre * wind * std::fabs(wind)}, {}};
  }

  [[nodiscard]] SLABFLOW_INLINE double* output(int /*n*/, int /*part*/) const { return drag; }
};

void store(const output::Array& pinned, const Layout& layout, double* field) {
  const double* values = pinned.as<double>().data();
  for_each(
      "store", layout.cells_in(layout.levels),
      SLABFLOW_LAMBDA(std::int64_t n) { layout.store(field, layout.nth_cell(n, 0), values[n]); });
  device().fence();
}

int main() {
  const machine::Session session;
  const Case setup = read_case("gabls1", {{}, "16x16x32"}).setup;
  const auto simulation = make_simulation(setup, {});
  while (simulation->time() < 60) {
    const double step = simulation->step_limit();
    simulation->advance(step, simulation->time() + step);
  }

  const Grid& grid = setup.grid;
  const Layout layout(grid, {0, grid.nz}, 1, sizeof(double));
  const FieldSet<double> fields("wind and drag", layout, 2);
  const Region all{{0, grid.nx}, {0, grid.ny}, layout.levels};
  store(simulation->field({"u", all, Precision::float64, true}), layout, fields[0]);

  const auto heights = to_device("heights", grid.z_faces);
  Column<double> column;
  column.nz = grid.nz;
  column.z_faces = heights.data();
  const LevelTable<CanopyLevel> table("canopy", column);

  for (const Strategy strategy :
       {Strategy::recompute, Strategy::shared, Strategy::cooperative, Strategy::precompute}) {
    LaunchOptions options;
    options.strategy = strategy;
    options = with_defaults(options, layout, sizeof(double), 0);
    launch(DragKernel{{}, {fields[0]}, fields[1]},
           Slab<CanopyLevel>{layout, layout.levels, options, column, table.rows()});
    const auto drag = LevelReduction(layout).to_host<Mean, 1>(StoredValue<double>{fields.from(1)});
    fmt::print("mean drag at z = {} m: {:.9f} m/s2\n", grid.z_centre(4), drag[4]);
  }
}
