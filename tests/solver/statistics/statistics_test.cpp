#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "solver/case/fields.hpp"
#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

using std::numbers::pi;

const Settings with_spectra = "output.statistics = { every = 1, spectra = true }";

/// The mean of `value(n)` over the cells n of each level.
Values level_means(const Grid& grid, const std::function<double(int)>& value) {
  Values means(grid.nz);
  const auto plane = static_cast<int>(grid.cells_per_level());
  for (int n = 0; n < grid.cells(); ++n) means[n / plane] += value(n) / plane;
  return means;
}

TEST(Statistics, HaveKnownNamesUnitsAndShapes) {
  for (const Settings& flow : {dns(), dry(), moist(), mixed()}) {
    Trial trial(flow + with_spectra);
    const Names known = statistic_names(trial.setup());
    const std::map<std::string, std::size_t> lengths{
        {"z", 19}, {"z_face", 20}, {"wavenumber_x", 7}, {"wavenumber_y", 9}};
    std::set<std::string> seen;
    for (const output::Variable& variable : trial->statistics()) {
      const std::string& name = variable.name;
      EXPECT_TRUE(std::ranges::count(known, name) == 1 || is_in_statistics_family(name)) << name;
      EXPECT_TRUE(seen.insert(name).second) << name;
      EXPECT_FALSE(variable.units.empty() || variable.long_name.empty()) << name;
      std::size_t count = 1;
      for (const std::string& dimension : variable.dimensions) count *= lengths.at(dimension);
      EXPECT_EQ(variable.values.size(), count) << name;
    }
  }
}

TEST(Statistics, DoNotDisturbTheFlow) {
  Trial watched(mixed());
  for (int n = 0; n < 3; ++n) everything_of(watched.take_steps(1));
  EXPECT_TRUE(identical(state_of(watched), state_of(Trial(mixed()).take_steps(3))));
}

TEST(Statistics, AreTheMomentsOfTheFields) {
  Trial trial(moist());
  const Results found = trial.take_steps(2).statistics();
  for (const Case::Field& field : trial.setup().fields) {
    const Values values = trial.field(field.name);
    const Values mean = level_means(trial.grid(), [&](int n) { return values[n]; });
    const auto moment = [&](int power) {
      return level_means(trial.grid(),
                         [&](int n) { return std::pow(values[n] - mean[n / (13 * 17)], power); });
    };
    EXPECT_LT(largest(mean - found.at(field.name)), 1e-13 * largest(values)) << field.name;
    EXPECT_LT(largest(moment(2) - found.at(field.name + "_variance")), 1e-10 * largest(moment(2)));
    EXPECT_LT(largest(moment(3) - found.at(field.name + "_third_moment")),
              1e-9 * largest(moment(3)));
  }
}

TEST(Spectra, IntegrateToTheVariance) {
  for (const Settings& grid : {cells(13, 17, 4), cells(8, 6, 4), cells(9, 1, 4), cells(1, 4, 4)}) {
    Trial trial(dry() + with_spectra + grid);
    const Results found = trial.take_steps(1).statistics();
    for (const Case::Field& field : trial.setup().fields) {
      const Values& variance = found.at(field.name + "_variance");
      for (const auto& [axis, length] : {std::pair{"x", 1300}, std::pair{"y", 1500}}) {
        const Values& spectrum = found.at(field.name + "_spectrum_" + axis);
        Values integral(variance.size());
        for (std::size_t n = 0; n < spectrum.size(); ++n) {
          integral[n * variance.size() / spectrum.size()] += spectrum[n] * 2 * pi / length;
        }
        EXPECT_LT(largest(integral - variance), 1e-12 * largest(variance)) << field.name << axis;
      }
    }
  }
}

TEST(Spectra, PutAWaveAtItsWavenumber) {
  const Results found = Trial(with_spectra + R"toml(
      grid.cells = [8, 9, 1]
      grid.size = ["2 * pi", "2 * pi", 1]
      physics.tracers = ["dye"]
      initial.dye = "5 + 2 * sin(3 * x - 2 * y)")toml")
                            .statistics();
  EXPECT_LT(largest(found.at("dye_spectrum_x") - Values{0, 0, 0, 2, 0}), 1e-13);
  EXPECT_LT(largest(found.at("dye_spectrum_y") - Values{0, 0, 2, 0, 0}), 1e-13);
}

TEST(DerivedFields, AreThoseOfTheTaylorGreenVortex) {
  const auto vortex = [](int n) {
    return cells(2 * n, 2 * n + 1, n) + R"toml(
        grid.size = ["2 * pi", "2 * pi", "pi"]
        initial.u = "sin(x) * cos(y) * cos(z)"
        initial.v = "-cos(x) * sin(y) * cos(z)")toml";
  };
  const auto square = [](double value) { return value * value; };
  const std::map<std::string, Exact> exact{
      {"pressure",
       [](const Point& p) { return (cos(2 * p.x) + cos(2 * p.y)) * (cos(2 * p.z) + 2) / 16; }},
      {"vorticity",
       [](const Point& p) {
         return std::hypot(cos(p.x) * sin(p.y) * sin(p.z), sin(p.x) * cos(p.y) * sin(p.z),
                           2 * sin(p.x) * sin(p.y) * cos(p.z));
       }},
      {"q_criterion", [&](const Point& p) {
         return square(cos(p.z)) * (square(sin(p.x) * sin(p.y)) - square(cos(p.x) * cos(p.y)));
       }}};
  Trial trial(vortex(24));
  const auto plane = static_cast<std::ptrdiff_t>(trial.grid().cells_per_level());
  for (const auto& [name, value] : exact) {
    const Values error = trial.field(name) - trial.sample(name, value);
    EXPECT_LT(largest({error.begin() + plane, error.end() - plane}), 0.012) << name;
    EXPECT_LT(largest(error), 0.07) << name << ", with one-sided differences at the walls";
  }
  EXPECT_NEAR(trial.series("kinetic_energy"), 1.0 / 8, 1e-6);

  const Values velocity = trial.field("velocity");
  const Values u = trial.sample("", [](const Point& p) { return sin(p.x) * cos(p.y) * cos(p.z); });
  const Values v = trial.sample("", [](const Point& p) { return -cos(p.x) * sin(p.y) * cos(p.z); });
  Values interleaved;
  for (std::size_t n = 0; n < u.size(); ++n) interleaved.insert(interleaved.end(), {u[n], v[n], 0});
  EXPECT_LT(largest(velocity - interleaved), 3e-3);
}

TEST(Clouds, AreJustSaturatedAndCountedRight) {
  Trial trial(moist() + "initial.qt = '0.012 + 1e-6 * z'");
  const Grid& grid = trial.grid();
  const Results found = trial.take_steps(2).statistics();
  const Values ql = trial.field("ql");
  const Values qt = trial.field("qt");
  const Values theta = trial.field("theta");
  constexpr int plane = 13 * 17;
  Values virtual_theta;
  Values covered(plane);
  for (int n = 0; n < grid.cells(); ++n) {
    const double pressure = found.at("reference_pressure")[n / plane];
    const double exner = std::pow(pressure / 1e5, 287.04 / 1005);
    const double temperature = theta[n] * exner + 2.501e6 / 1005 * ql[n];
    const double vapour = 611.2 * std::exp(17.67 * (temperature - 273.15) / (temperature - 29.65));
    const double ratio = 287.04 / 461.5;
    const double saturated = ratio * vapour / (pressure - (1 - ratio) * vapour);
    ASSERT_NEAR(ql[n], std::max(qt[n] - saturated, 0.0), 2e-6);
    virtual_theta.push_back(temperature / exner * (1 + (1 / ratio - 1) * qt[n] - ql[n] / ratio));
    if (ql[n] > 0) covered[n % plane] = 1;
  }

  const Values mean_theta = level_means(grid, [&](int n) { return virtual_theta[n]; });
  const auto in_core = [&](int n) { return ql[n] > 0 && virtual_theta[n] > mean_theta[n / plane]; };
  const Values fraction = level_means(grid, [&](int n) { return ql[n] > 0; });
  const Values core = level_means(grid, in_core);
  const Values water = level_means(grid, [&](int n) { return ql[n]; });
  const Values cloud_theta = level_means(grid, [&](int n) { return ql[n] > 0 ? theta[n] : 0; });
  const Values core_qt = level_means(grid, [&](int n) { return in_core(n) ? qt[n] : 0; });
  EXPECT_EQ(fraction.front(), 0);
  EXPECT_GT(largest(core), 0.1);
  EXPECT_LT(largest(fraction - found.at("cloud_fraction")), 1e-12);
  EXPECT_LT(largest(core - found.at("core_fraction")), 1e-12);
  EXPECT_LT(largest(water - found.at("ql")), 1e-15);
  EXPECT_NEAR(found.at("cloud_cover")[0], std::reduce(covered.begin(), covered.end()) / plane,
              1e-12);
  EXPECT_NEAR(found.at("liquid_water_path")[0] / trial.column_total("ql"), 1, 1e-4);
  for (int k = 0; k < grid.nz; ++k) {
    EXPECT_EQ(std::isnan(found.at("theta_cloud")[k]), fraction[k] == 0);
    if (core[k] == 0) continue;
    EXPECT_NEAR(found.at("theta_cloud")[k], cloud_theta[k] / fraction[k], 1e-9);
    EXPECT_NEAR(found.at("qt_core")[k], core_qt[k] / core[k], 1e-14);
  }
}

TEST(BoundaryLayerDepth, IsWhereTheStressEndsOrTheHeatFluxIsLeast) {
  const Settings column = R"toml(
      grid.cells = [1, 1, 100]
      grid.size = [1, 1, 100]
      physics.viscosity = 1
      initial.u = "z < 60 ? z * (120 - z) / 1000 : 3.6"
      bottom.momentum = "no-slip")toml";
  EXPECT_NEAR(Trial(column).series("boundary_layer_depth"), 60, 0.05);
  Trial heated(column + R"toml(
      physics.thermodynamics = "dry"
      initial.theta = "300 + tanh((z - 40) / 5)"
      bottom.theta = { flux = 0.1 }
      top.theta = { flux = 0 })toml");
  EXPECT_EQ(heated.series("boundary_layer_depth"), 40);
}

TEST(BoundaryLayer, EndsBelowCumulusAndAboveAClosedDeck) {
  // Diffusion carries heat down most strongly at 1500 m, and before that at 500 m.
  const Settings layered = R"toml(
      grid.cells = [1, 1, 40]
      grid.size = [100, 100, 2000]
      physics.diffusivity = 1
      physics.thermodynamics = "moist"
      initial.theta = "300 + tanh((z - 500) / 100) + 3 * tanh((z - 1500) / 100)"
      initial.qt = 0.002
      bottom.theta = { flux = 0.01 }
      bottom.qt = { flux = 5e-5 }
      top.theta = { flux = 0 }
      top.qt = { flux = 0 })toml";
  EXPECT_EQ(Trial(layered).series("boundary_layer_depth"), 500);
  Trial overcast(layered + "initial.qt = 0.014");
  ASSERT_EQ(overcast.series("cloud_cover"), 1);
  EXPECT_EQ(overcast.series("boundary_layer_depth"), 1500);
}

}  // namespace
}  // namespace slabflow::test
