#include <fmt/core.h>

#include <cmath>

#include "tests/support/results.hpp"

namespace slabflow::test {
namespace {

constexpr double kappa = 0.4;
constexpr double roughness = 0.1;
constexpr double first_height = 4;

/// The cells at both walls are 8 m deep, and the others are not.
const Settings column = R"toml(
    grid.cells = [3, 2, 5]
    grid.size = [60, 40, 100]
    grid.z_faces = [0, 8, 30, 60, 92, 100]
    time.end = 1e4
    physics.closure = "smagorinsky")toml";

const Settings rough_floor = "bottom.momentum = 'rough'\nbottom.roughness = 0.1";

double phi_m(double zeta) {
  return zeta > 0 ? 1 + 4.8 * zeta : std::pow(1 - 16 * zeta, -0.25);
}

double phi_h(double zeta) {
  return zeta > 0 ? 1 + 7.8 * zeta : std::pow(1 - 16 * zeta, -0.5);
}

/// The integral of phi / (kappa z) from the roughness to the first level, where z / L is `zeta`.
double resistance(double (*phi)(double), double zeta) {
  constexpr int points = 4000;
  const double span = std::log(first_height / roughness);
  double sum = 0;
  for (int n = 0; n < points; ++n) sum += phi(zeta * std::exp(-span * (n + 0.5) / points));
  return sum * span / points / kappa;
}

TEST(SurfaceLayer, FollowsTheLogLawWithoutAHeatFlux) {
  Trial trial(column + rough_floor + R"toml(
      physics.thermodynamics = "dry"
      initial.u = 3
      initial.v = -4
      initial.theta = 300
      bottom.theta = { flux = 0 }
      top.theta = { flux = 0 })toml");
  const double friction = kappa * 5 / std::log(first_height / roughness);
  const Results found = trial.statistics();
  EXPECT_NEAR(found.at("friction_velocity")[0], friction, 1e-12);
  EXPECT_NEAR(found.at("u_flux")[0], -0.6 * friction * friction, 1e-12);
  EXPECT_NEAR(found.at("v_flux")[0], 0.8 * friction * friction, 1e-12);
}

class Similarity : public testing::TestWithParam<double> {};

TEST_P(Similarity, GivesBackTheFluxesThatMadeTheProfile) {
  const double zeta = GetParam();
  constexpr double friction = 0.3;
  const double flux = -zeta * std::pow(friction, 3) / (kappa * first_height);
  const double wind = friction * resistance(phi_m, zeta);
  const double excess = flux / friction * resistance(phi_h, zeta);

  for (const std::string wall : {"bottom", "top"}) {
    for (const bool by_value : {false, true}) {
      for (const bool fixed : {false, true}) {
        // With a given flux a second, weaker state fits the wind. The solver takes that one.
        if (zeta > 0.39 && !by_value && !fixed) continue;
        if (zeta < -10 && !fixed) continue;  // past the limit of free convection
        // Convection in a cell 20 m wide supplies part of the wind.
        const double gusts = fixed ? 0 : 1.2 * std::cbrt(std::max(flux, 0.0) * 20);
        const double resolved = std::sqrt(1 - gusts * gusts / (wind * wind));
        const std::string condition =
            by_value ? fmt::format("value = {}", wall == "top" ? -excess : excess)
                     : fmt::format("flux = {}", flux);
        const Settings settings =
            column + "physics.thermodynamics = 'buoyancy'\ninitial.b = 0" +
            "bottom.b = { flux = 0 }\ntop.b = { flux = 0 }" +
            fmt::format(
                "initial.v = {1}\n{0}.momentum = 'rough'\n{0}.roughness = 0.1\n"
                "{0}.b = {{ {2} }}",
                wall, resolved * wind, condition) +
            "physics.smagorinsky_constant = 0.23" +
            (fixed ? wall + ".friction_velocity = 0.3" : "");
        SCOPED_TRACE(settings.lines);
        const Results found = Trial(settings).statistics();
        const int face = wall == "top" ? 5 : 0;
        EXPECT_NEAR(found.at("v_flux")[face] / (resolved * friction * friction), face > 0 ? 1 : -1,
                    1e-3);
        EXPECT_NEAR(found.at("b_flux")[face] / flux, 1, 1e-3);

        const double shear = resolved * friction * phi_m(zeta) / (kappa * first_height);
        const double lapse = -flux / friction * phi_h(zeta) / (kappa * first_height);
        const double length_squared = 1 / (std::pow(0.23 * std::cbrt(20 * 20 * 8), -2) +
                                           std::pow(kappa * (first_height + roughness), -2));
        // Shear and stratification nearly cancel in stable air, so compare before the root.
        EXPECT_NEAR(std::pow(found.at("eddy_viscosity")[face > 0 ? 4 : 0] / length_squared, 2),
                    std::max(shear * shear - 3 * lapse, 0.0),
                    2e-3 * (shear * shear + 3 * std::abs(lapse)));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Stabilities, Similarity, testing::Values(-20, -1, -0.02, 0.02, 0.2, 2));

TEST(SurfaceLayer, CountsTheBuoyancyOfHeatAndVapour) {
  const Settings windy = column + rough_floor + "initial.u = 2";
  Trial moist(windy + R"toml(
      physics.thermodynamics = "moist"
      initial.theta = 300
      initial.qt = 0.01
      bottom.theta = { flux = 0.05 }
      bottom.qt = { flux = 2e-4 }
      top.theta = { flux = 0 }
      top.qt = { flux = 0 })toml");
  const double lightness = 461.5 / 287.04 - 1;
  const double flux = 9.81 * (0.05 / 300 + lightness * 2e-4 / (1 + lightness * 0.01));
  Trial buoyant(windy + "physics.thermodynamics = 'buoyancy'\ninitial.b = 0\ntop.b = { flux = 0 }" +
                fmt::format("bottom.b = {{ flux = {} }}", flux));
  EXPECT_NEAR(moist.series("friction_velocity"), buoyant.series("friction_velocity"), 1e-10);
}

TEST(SurfaceLayer, StaysBoundedInCalmAir) {
  const Settings calm = column + rough_floor + R"toml(
      time.max_step = 10
      physics.thermodynamics = "dry"
      initial.theta = 280
      top.theta = { flux = 0 })toml";
  for (const char* surface : {"bottom.theta = { value = '280 - t / 50' }\ntime.end = 600",
                              "bottom.theta = { flux = -0.02 }", "bottom.theta = { flux = 0.2 }",
                              "bottom.theta = { value = 290 }"}) {
    for (const char* air : {"", "noise.amplitude.u = 1e-3\nbottom.friction_velocity = 0.05"}) {
      for (const Precision precision : {Precision::float32, Precision::float64}) {
        SCOPED_TRACE(fmt::format("{}\n{}", surface, air));
        const Results found = Trial(calm + surface + air, {precision, {}}).run_to(500).statistics();
        EXPECT_LT(largest(found.at("friction_velocity")), 0.2);
        EXPECT_LT(largest(found.at("theta_flux")), 1);
        EXPECT_LT(largest(found.at("theta") - Values(5, 280)), 10);
      }
    }
  }
}

TEST(SurfaceLayer, HasAFreeConvectionLimit) {
  const Settings warm = column + rough_floor + R"toml(
      physics.thermodynamics = "buoyancy"
      initial.b = 0
      bottom.b = { value = 0.1 }
      top.b = { flux = 0 })toml";
  const auto flux_at = [](const Settings& settings, double wind) {
    return Trial(settings + fmt::format("initial.u = {}", wind)).series("b_flux");
  };
  for (const Settings& grid : {cells(3, 2, 5), cells(1, 1, 5)}) {
    double before = 0;
    for (const double wind : {0.0, 0.15, 0.3, 0.6, 1.0, 2.0, 4.0}) {
      const double flux = flux_at(warm + grid, wind);
      EXPECT_GT(flux, before * (1 - 1e-3)) << wind;
      before = flux;
    }
  }

  // In a calm column the only wind is the gusts of 1.2 w*, over its whole depth.
  const double flux = flux_at(
      warm + cells(1, 1, 5) + "grid.size = [60, 40, 700]\ngrid.z_faces = [0, 8, 30, 60, 92, 700]",
      0);
  const double wind = std::hypot(0.1, 1.2 * std::cbrt(flux * 700));
  double friction = 0.1;
  double zeta = 0;
  for (int n = 0; n < 30; ++n) {
    zeta = -kappa * first_height * flux / std::pow(friction, 3);
    friction = wind / resistance(phi_m, zeta);
  }
  EXPECT_NEAR(friction * 0.1 / resistance(phi_h, zeta) / flux, 1, 2e-3);
}

TEST(Closure, LeavesADirectionOfOneCellOutOfItsFilter) {
  const Settings closure = "physics.closure = 'smagorinsky'\ninitial.u = 'z / 100'";
  for (const Settings& plane :
       {cells(4, 1, 5) + "grid.size = [160, 1, 50]", cells(4, 1, 5) + "grid.size = [160, 900, 50]",
        cells(1, 4, 5) + "grid.size = [3, 160, 50]"}) {
    EXPECT_NEAR(Trial(closure + plane).field("eddy_viscosity")[9], std::pow(0.23 * 20, 2) / 100,
                1e-12);
  }
}

TEST(Closure, HasASmallerConstantWhereAWindBlowsOverAWall) {
  const auto constant = [](const Settings& settings) {
    return case_of(column + settings).physics.smagorinsky_constant;
  };
  EXPECT_EQ(constant(rough_floor), 0.23);
  EXPECT_EQ(constant("initial.u = 5"), 0.23);
  for (const char* wind :
       {"initial.v = 'z > 50'", "forcing.pressure_gradient = 1e-3", "forcing.bulk_velocity = 2",
        "forcing.coriolis = 1e-4\nforcing.geostrophic_u = 't / 100'"}) {
    EXPECT_EQ(constant(rough_floor + wind), 0.1) << wind;
    EXPECT_EQ(constant(rough_floor + wind + "physics.smagorinsky_constant = 0.2"), 0.2);
  }
}

TEST(Closure, LeavesACoarseNeutralLayerTurbulentByDefault) {
  Trial trial(rough_floor + R"toml(
      grid.cells = [24, 24, 20]
      grid.size = [1400, 800, 500]
      time.end = 1e4
      physics.closure = "smagorinsky"
      initial.u = 9
      noise.amplitude.u = 0.6
      noise.amplitude.v = 0.6
      forcing.pressure_gradient = 3e-4
      forcing.frame_velocity = [6, 0])toml");
  const Results found = trial.run_to(5000).statistics();
  EXPECT_GT(found.at("u_flux_resolved")[5] / found.at("u_flux")[5], 0.7);
}

TEST(Closure, IsSmagorinskysWithWallDampingAndStratification) {
  for (const double frequency_squared : {-1e-4, 0.0, 1e-4, 2e-4}) {
    Trial trial(column + rough_floor + R"toml(
        physics.smagorinsky_constant = 0.2
        physics.turbulent_prandtl = 0.5
        physics.thermodynamics = "buoyancy"
        initial.u = "0.012 * z"
        initial.v = "0.009 * z"
        bottom.b = { flux = 0 }
        top.b = { flux = 0 })toml" +
                fmt::format("initial.b = '{} * z'", frequency_squared));
    const Values found = trial.statistics().at("eddy_viscosity");
    for (int k = 1; k < 5; ++k) {
      const double free = 0.2 * std::cbrt(20 * 20 * trial.grid().dz(k));
      const double damped = kappa * (trial.grid().z_centre(k) + roughness);
      const double richardson = frequency_squared / (0.015 * 0.015);
      EXPECT_NEAR(found[k],
                  0.015 * std::sqrt(std::max(1 - richardson / 0.5, 0.0)) /
                      (1 / (free * free) + 1 / (damped * damped)),
                  1e-12);
    }
  }
}

}  // namespace
}  // namespace slabflow::test
