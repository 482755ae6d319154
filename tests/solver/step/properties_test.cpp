#include <fmt/core.h>
#include <rapidcheck.h>

#include <cmath>

#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

int between(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

Settings maybe(const char* settings) {
  return between(0, 1) == 1 ? settings : "";
}

/// Any small grid and any schemes, with nothing that enters or leaves.
Settings closed_box() {
  const int nx = between(1, 40);
  const int ny = between(1, 7);
  Settings settings = winds() + cells(nx, ny, between(1, 9)) + R"toml(
      physics.thermodynamics = "dry"
      physics.tracers = ["smoke"]
      initial.theta = "300 + 0.002 * z"
      initial.smoke = 1
      noise.amplitude.theta = 0.5
      noise.amplitude.smoke = 0.5
      bottom.theta = { flux = 0 }
      top.theta = { flux = 0 })toml";
  settings = settings + fmt::format("grid.z_faces = '1500 * s^{}'", between(7, 18) / 10.0);
  settings = settings + fmt::format("noise.seed = {}", between(0, 1000));
  for (const char* option :
       {"physics.advection = 'upwind5'", "physics.closure = 'smagorinsky'", "physics.viscosity = 2",
        "physics.limited = ['smoke']", "physics.limited = ['theta']",
        "reference.density = 'anelastic'", "forcing.frame_velocity = [3, 1]",
        R"toml(
            physics.thermodynamics = 'moist'
            initial.qt = 0.015
            noise.amplitude.qt = 2e-3
            bottom.qt = { flux = 0 }
            top.qt = { flux = 0 })toml"}) {
    settings = settings + maybe(option);
  }
  return settings;
}

TEST(AnyFlow, IsDivergenceFreeAndConservesMomentumAndScalars) {
  EXPECT_TRUE(rc::check([] {
    Trial trial(closed_box());
    const Values before{trial.column_total("u"), trial.column_total("v"),
                        trial.column_total("theta") / 300, trial.column_total("smoke")};
    trial.take_steps(2);
    const Values after{trial.column_total("u"), trial.column_total("v"),
                       trial.column_total("theta") / 300, trial.column_total("smoke")};
    RC_ASSERT(largest(after - before) < 1e-13 * trial.grid().height());
    RC_ASSERT(trial.series("max_divergence") < 1e-14);
  }));
}

TEST(AnyFlow, IsTheSameUnderAnyLaunch) {
  EXPECT_TRUE(rc::check([] {
    const Settings flow = closed_box();
    Trial trial(flow + maybe("bottom.momentum = 'rough'\nbottom.roughness = 0.1"));
    const Results wanted = state_of(trial.take_steps(2));

    LaunchOptions options;
    options.strategy = static_cast<Strategy>(between(0, 3));
    const int width = 1 << between(0, 5);
    const int warps_across = between(1, 4);
    options.block = {width * warps_across, warp_threads / width * between(1, 4)};
    options.coarsen = 1 << between(0, 2);
    options.climb = between(1, 10);
    options.launch = between(0, 1) == 1 ? Launch::graph : Launch::stream;
    trial->set_launch_options(options);
    trial->reset();
    const testing::AssertionResult same =
        agree(state_of(trial.take_steps(2)), wanted, Precision::float64);
    if (!same) RC_FAIL(same.message());
  }));
}

TEST(AnySplit, CoversTheLevelsEvenlyAndInOrder) {
  EXPECT_TRUE(rc::check([] {
    const int levels = between(1, 1'000'000);
    const int ranks = between(1, 300);
    int next = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      const Levels share = share_of(levels, rank, ranks);
      RC_ASSERT(share.begin == next);
      RC_ASSERT(share.count() == levels / ranks + (rank < levels % ranks ? 1 : 0));
      next = share.end;
    }
    RC_ASSERT(next == levels);
  }));
}

}  // namespace
}  // namespace slabflow::test
