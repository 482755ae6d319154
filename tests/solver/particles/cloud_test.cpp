// Many particles in lively flows.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "mesh/errors.hpp"
#include "tests/solver/particles/support.hpp"
#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

Settings cloud_of(std::int64_t count) {
  return fmt::format("particles.count = {}", count);
}

int level_at(const Grid& grid, double z) {
  const auto above = std::ranges::upper_bound(grid.z_faces, z) - grid.z_faces.begin();
  return std::min(static_cast<int>(above), grid.nz) - 1;
}

/// The variance of the counts in half cells, over that of chance alone.
double unevenness(const Grid& grid, const Vectors& positions) {
  Values counts(2 * grid.cells());
  for (const auto& [x, y, z] : positions) {
    const int k = level_at(grid, z);
    const int half = 2 * k + (z > grid.z_centre(k) ? 1 : 0);
    ++counts.at((half * grid.ny + static_cast<int>(y / grid.dy())) * grid.nx +
                static_cast<int>(x / grid.dx()));
  }
  double sum = 0;
  for (std::size_t n = 0; n < counts.size(); ++n) {
    const double depth = grid.dz(static_cast<int>(n / grid.cells_per_level() / 2)) / 2;
    const double mean = static_cast<double>(positions.size()) * depth / grid.height() /
                        static_cast<double>(grid.cells_per_level());
    sum += (counts[n] - mean) * (counts[n] - mean) / mean;
  }
  return sum / static_cast<double>(counts.size());
}

TEST(Cloud, StaysEvenInTurbulence) {
  // Without viscosity the grid's smallest eddies stay strong, which is the hardest case.
  Trial trial(winds() + cells(6, 7, 9) + "time.max_step = 100" + cloud_of(20000), in_single);
  const double chance = std::sqrt(2.0 / static_cast<double>(2 * trial.grid().cells()));
  EXPECT_NEAR(unevenness(trial.grid(), positions_of(trial)), 1, 3 * chance);
  trial.take_steps(250);
  EXPECT_GT(std::sqrt(trial.series("particle_z_dispersion")), trial.grid().height() / 4);
  EXPECT_NEAR(unevenness(trial.grid(), positions_of(trial)), 1, 3 * chance);
}

double determinant(const Vector& a, const Vector& b, const Vector& c) {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
         a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/// The largest change of volume of tiny parcels from wall to wall, over the change of their shape.
/// In an anelastic flow the volume times the density counts.
double parcels_gain(const Settings& flow) {
  constexpr double size = 1e-4;
  Vectors corners;
  for (int n = 0; n < 150; ++n) {
    const Vector at{std::fmod(517.1 * n, 1299), std::fmod(291.7 * n, 1499), 5.1 + 10 * n};
    corners.push_back(at);
    for (int axis = 0; axis < 3; ++axis) corners.emplace_back(at)[axis] += size;
  }
  Trial trial(flow + "time.max_step = 0.02" + particles_at(corners));
  const Grid& grid = trial.grid();
  const Values density = trial.statistics().at("density");
  const Vectors moved = positions_of(trial.take_steps(5));
  Values gains;
  Values strains;
  for (std::size_t n = 0; n < moved.size(); n += 4) {
    const auto edge = [&](int axis) { return separation(grid, moved[n + 1 + axis], moved[n]); };
    const double z = corners[n][2];
    const int k = level_at(grid, z);
    const int upper = z < grid.z_centre(k) ? k : k + 1;
    const double thinning = upper == 0 || upper == grid.nz
                                ? 0
                                : std::log(density[upper] / density[upper - 1]) /
                                      (grid.z_centre(upper) - grid.z_centre(upper - 1));
    gains.push_back(std::log(determinant(edge(0), edge(1), edge(2)) / (size * size * size)) +
                    thinning * (moved[n][2] - z));
    strains.push_back(edge(2)[2] / size - 1);
  }
  return largest(gains) / largest(strains);
}

TEST(Cloud, IsCompressedNowhere) {
  EXPECT_LT(parcels_gain(dns()), 1e-4);
  // Here the test's own estimate of the density gradient sets the limit. Subsidence would converge.
  EXPECT_LT(parcels_gain(moist() + "forcing.subsidence = 0"), 1e-3);
}

TEST(Cloud, StartsInItsBoxAndAlikeInBothPrecisions) {
  const Settings box = winds() + cloud_of(4000) + R"toml(
    particles.box_min = [100, 1400, 300]
    particles.box_max = [400, 1500, 1200])toml";
  Trial trial(box);
  const Vectors positions = positions_of(trial);
  const Case::Particles& wanted = *trial.setup().particles;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::ranges::minmax(positions, {}, [&](const Vector& at) { return at[axis]; });
    const double width = wanted.box_max[axis] - wanted.box_min[axis];
    EXPECT_NEAR(low[axis], wanted.box_min[axis] + 0.002 * width, 0.002 * width);
    EXPECT_NEAR(high[axis], wanted.box_max[axis] - 0.002 * width, 0.002 * width);
  }
  Trial single(box, in_single);
  EXPECT_LT(largest_gap(trial.grid(), positions_of(single), positions), 1e-6);
  Trial other(box + "particles.seed = 1");
  EXPECT_GT(largest_gap(trial.grid(), positions_of(other), positions), 100);
}

TEST(Cloud, HasTheStatisticsOfItsPositionsAcrossThePeriodicWrap) {
  // A steady shear spreads the cloud over several lengths of the domain.
  Trial trial(Settings(R"toml(
    grid.cells = [4, 4, 10]
    grid.size = [10, 10, 20]
    initial.u = "z - 14"
    time.step = 0.1
    particles.box_min = [0, 2, 2]
    particles.box_max = [10, 3, 18])toml") +
              cloud_of(3001));
  const Vectors start = positions_of(trial);
  const Results found = trial.take_steps(50).statistics();
  const auto variance = [&](const auto& value) {
    const auto mean = [&](const auto& of) {
      return std::transform_reduce(start.begin(), start.end(), 0.0, std::plus(), of) / 3001;
    };
    const double centre = mean(value);
    return mean([&](const Vector& at) { return std::pow(value(at) - centre, 2); });
  };
  EXPECT_EQ(found.at("particle_count")[0], 3001);
  EXPECT_NEAR(found.at("particle_x_dispersion")[0],
              variance([](const Vector& at) { return 5 * at[2]; }), 1e-6);
  EXPECT_NEAR(found.at("particle_x_variance")[0],
              variance([](const Vector& at) { return at[0] + 5 * at[2]; }), 1e-6);
  EXPECT_NEAR(found.at("particle_z_variance")[0], variance([](const Vector& at) { return at[2]; }),
              1e-6);
  EXPECT_NEAR(found.at("particle_y_dispersion")[0], 0, 1e-15);
  Values concentration(10);
  for (const Vector& at : start) concentration[level_at(trial.grid(), at[2])] += 1.0 / 200;
  EXPECT_LT(largest(found.at("particle_concentration") - concentration), 1e-12);
}

class Choices : public testing::TestWithParam<Sample> {
 protected:
  static Settings settings() { return GetParam().settings + cloud_of(1501); }
  static RunOptions with(ParticleOrder order, ParticleSampling sampling) {
    return {GetParam().precision, {}, {order, sampling}};
  }
};

TEST_P(Choices, ChangeNoPath) {
  using enum ParticleOrder;
  using enum ParticleSampling;
  constexpr int steps = steps_between_sorts + 3;
  Trial plain(settings(), with(none, direct));
  const Vectors wanted = positions_of(plain.take_steps(steps));

  Trial in_order(settings(), with(sorted, direct));
  EXPECT_TRUE(positions_of(in_order.take_steps(steps)) == wanted);
  EXPECT_TRUE(identical(in_order.statistics(), plain.statistics()));

  // Also changed on the way, as compare does.
  Trial switched(settings(), with(sorted, packed));
  switched.take_steps(steps - 4)->particles()->set_options({none, packed});
  const double round_off = GetParam().precision == Precision::float32 ? 1e-3 : 1e-11;
  EXPECT_LT(largest_gap(plain.grid(), positions_of(switched.take_steps(4)), wanted), round_off);
}

INSTANTIATE_TEST_SUITE_P(Cloud, Choices,
                         testing::Values(Sample{"dry_double", dry()},
                                         Sample{"moist_single", moist(), Precision::float32},
                                         Sample{"narrow_double", dns() + cells(2, 1, 9)}),
                         testing::PrintToStringParamName());

TEST(Cloud, LeavesTheFlowAsItIs) {
  Trial bare(dry());
  Trial laden(dry() + cloud_of(100));
  EXPECT_EQ(bare->particles(), nullptr);
  EXPECT_TRUE(identical(state_of(laden.take_steps(4)), state_of(bare.take_steps(4))));
}

TEST(Cloud, GoesOnBitForBitFromItsState) {
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    const Settings settings = moist() + cloud_of(2000) + "particles.settling = 0.3";
    Trial unbroken(settings, {precision, {}});
    Trial resumed(settings, {precision, {}});
    unbroken.take_steps(5);
    for (const std::string& name : unbroken->state_names()) {
      resumed->set_state(unbroken->state(name), unbroken->state_offset(name));
    }
    resumed->particles()->clear();
    EXPECT_THROW(resumed->resume(unbroken->time(), unbroken->step_limit()), InputError);
    resumed->particles()->insert(unbroken->particles()->state());
    resumed->resume(unbroken->time(), unbroken->step_limit());
    EXPECT_TRUE(positions_of(resumed.take_steps(13)) == positions_of(unbroken.take_steps(13)));
    EXPECT_TRUE(identical(resumed.statistics(), unbroken.statistics()));
  }
}

TEST(Cloud, CanMoveWholeToARankThatHadNone) {
  Trial trial(dry() + cloud_of(3000) + R"toml(
    particles.box_min = [0, 0, 1400]
    particles.settling = 40)toml");
  positions_of(trial.take_steps(2));
  for (const Vector& at : positions_of(trial.take_steps(4))) ASSERT_EQ(at[2], 0);
  EXPECT_EQ(trial.series("particle_deposited"), 3000);
}

TEST(Cloud, IsProfiledWithoutBeingMoved) {
  Trial trial(dry() + cloud_of(500),
              {Precision::float64, {}, {ParticleOrder::sorted, ParticleSampling::packed}});
  trial.take_steps(steps_between_sorts);
  std::set<std::string> names;
  for (const KernelProfile& kernel : trial->profile_step(10)) names.insert(kernel.name);
  const Vectors before = positions_of(trial);
  for (const char* name : {"particles", "particle_lattice", "particle_sort"}) {
    EXPECT_TRUE(names.contains(name)) << name;
    EXPECT_EQ(trial->profile_kernel(name, 2, 10, {}).launches, 1) << name;
    EXPECT_TRUE(positions_of(trial) == before) << name;
  }
}

TEST(Cloud, IsSizedAndRefusedBeforeAnythingIsAllocated) {
  const auto needed = [](std::int64_t count, int ranks) {
    const auto bytes = [&](const Settings& settings) {
      return static_cast<double>(check_run(case_of(settings), in_single, ranks));
    };
    return bytes(winds() + cloud_of(count)) - bytes(winds());
  };
  EXPECT_NEAR(needed(100'000'000, 1), 5.6e9, 1e3);
  EXPECT_THROW(needed(3'000'000'000, 1), InputError);
  EXPECT_LT(needed(3'000'000'000, 3), 56 * 3e9);

  if (ranks::count() > 1) return;
  Trial bare(winds(), in_single);
  Trial laden(winds() + cloud_of(200'000), in_single);
  const auto allocated = static_cast<double>(laden->allocated_bytes() - bare->allocated_bytes());
  EXPECT_NEAR(allocated / needed(200'000, 1), 1, 0.05);
}

}  // namespace
}  // namespace slabflow::test
