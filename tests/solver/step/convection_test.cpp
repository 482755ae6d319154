// Rolls between no-slip plates, against Clever and Busse (1974). Time is in units of diffusion.
#include <fmt/core.h>

#include <cmath>

#include "tests/support/results.hpp"

namespace slabflow::test {
namespace {

Settings rolls(double rayleigh, double prandtl, double disturbance) {
  return fmt::format(R"toml(
      grid.cells = [64, 1, 48]
      grid.size = ["2 * pi / 3.117", 1, 1]
      physics.viscosity = {1}
      physics.diffusivity = 1
      physics.thermodynamics = "buoyancy"
      initial.b = "{0} * (1 - z + {2} * cos(3.117 * x) * sin(pi * z))"
      bottom.momentum = "no-slip"
      bottom.b = {{ value = {0} }}
      top.momentum = "no-slip"
      top.b = {{ value = 0 }})toml",
                     rayleigh * prandtl, prandtl, disturbance);
}

TEST(Convection, SetsInAtTheCriticalRayleighNumber) {
  const auto growth_rate = [](double rayleigh) {
    Trial trial(rolls(rayleigh, 1, 1e-6));
    const double early = trial.run_to(0.25).series("kinetic_energy");
    return std::log(trial.run_to(0.3).series("kinetic_energy") / early) / (2 * 0.05);
  };
  const double below = growth_rate(1690);
  const double above = growth_rate(1725);
  EXPECT_LT(below, 0);
  EXPECT_GT(above, 0);
  const double onset = 1690 + 35 * below / (below - above);
  fmt::print("onset at Ra = {:.2f}; published 1707.76\n", onset);
  EXPECT_NEAR(onset / 1707.76, 1, 0.01);
}

TEST(Convection, SteadyRollsCarryThePublishedHeat) {
  Trial trial(rolls(1e4, 0.71, 0.2));
  const Values flux = trial.run_to(0.7).statistics().at("b_flux");
  const double nusselt = flux[0] / (1e4 * 0.71);
  fmt::print("Nu = {:.4f} at Ra = 1e4; published 2.661\n", nusselt);
  EXPECT_NEAR(nusselt / 2.661, 1, 0.01);
  EXPECT_LT(largest(flux - Values(flux.size(), flux[0])) / flux[0], 1e-3) << "it is not steady";
}

}  // namespace
}  // namespace slabflow::test
