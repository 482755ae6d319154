// The statistics are the scheme's own terms, so they give the change over a short step.
#include <cmath>

#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

constexpr double step = 0.002;

class Budget : public testing::TestWithParam<Sample> {
 protected:
  /// Compares the change of the profile `name` with the mean of `tendency` before and after.
  static void expect_closed(const std::string& name, const Results& before, const Results& after,
                            const std::function<double(const Results&, int)>& tendency) {
    Values change = after.at(name) - before.at(name);
    Values foretold;
    for (int k = 0; k < std::ssize(change); ++k) {
      change[k] /= step;
      foretold.push_back((tendency(before, k) + tendency(after, k)) / 2);
    }
    EXPECT_LT(largest(change - foretold), 1e-5 * largest(change)) << name;
  }

  void SetUp() override {
    before = trial.take_steps(3).statistics();
    after = trial.run_to(trial->time() + step).statistics();
  }

  Trial trial{GetParam().settings};
  Results before;
  Results after;
};

TEST_P(Budget, OfEachMeanIsClosedByItsFluxAndForcing) {
  const Grid& grid = trial.grid();
  const Case::Forcing& forcing = trial.setup().forcing;
  for (const Case::Field& field : trial.setup().fields) {
    const std::string& name = field.name;
    if (name == "w") continue;
    const auto on_level = [&](const Results& now, int k) {
      const Values& flux = now.at(name + "_flux");
      const Values& density = now.at("density_face");
      const Point at{0, 0, grid.z_centre(k), 0};
      const double turning = name == "u"   ? now.at("v")[k] - forcing.geostrophic_v(at)
                             : name == "v" ? forcing.geostrophic_u(at) - now.at("u")[k]
                                           : 0;
      return (density[k] * flux[k] - density[k + 1] * flux[k + 1]) /
                 (now.at("density")[k] * grid.dz(k)) +
             now.at(name + "_forcing")[k] + forcing.coriolis * turning;
    };
    expect_closed(name, before, after, [&](const Results& now, int k) {
      double held = 0;  // a bulk velocity takes away the tendency of the whole column
      for (int n = 0; name == "u" && forcing.bulk_velocity && n < grid.nz; ++n) {
        held += on_level(now, n) * grid.dz(n) / grid.height();
      }
      return on_level(now, k) - held;
    });
  }
}

TEST_P(Budget, OfTurbulenceEnergySumsToItsTendency) {
  expect_closed("tke", before, after, [](const Results& now, int k) {
    double sum = 0;
    for (const auto& [name, values] : now) sum += name.starts_with("tke_") ? values[k] : 0;
    return sum;
  });
}

TEST_P(Budget, OfTurbulenceEnergyHasTransportsThatOnlyMoveIt) {
  for (const std::string name : {"tke_pressure", "tke_diffusion", "tke_transport"}) {
    // The fifth-order scheme's own dissipation counts as transport.
    if (name == "tke_transport" && trial.setup().physics.advection == Advection::upwind5) continue;
    EXPECT_LT(std::abs(trial.column_total(name)),
              1e-10 * largest(after.at(name)) * trial.grid().height())
        << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Flows, Budget,
                         testing::Values(Sample{"dns", dns()}, Sample{"dry", dry()},
                                         Sample{"anelastic",
                                                dry() + "reference.density = 'anelastic'"},
                                         Sample{"moist", moist()}, Sample{"mixed", mixed()}),
                         testing::PrintToStringParamName());

TEST(KineticEnergy, FallsByTheDissipation) {
  Trial trial(winds() + R"toml(
      physics.viscosity = 1
      physics.closure = "smagorinsky"
      bottom.momentum = "rough"
      bottom.roughness = 0.1
      top.momentum = "no-slip")toml");
  const Results before = trial.statistics();
  const Results after = trial.run_to(step).statistics();
  const double fall = (before.at("kinetic_energy")[0] - after.at("kinetic_energy")[0]) / step;
  EXPECT_NEAR((before.at("dissipation")[0] + after.at("dissipation")[0]) / 2 / fall, 1, 1e-7);
}

}  // namespace
}  // namespace slabflow::test
