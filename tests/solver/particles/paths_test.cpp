// Single particles against known paths.
#include <rapidcheck.h>

#include <cmath>
#include <numbers>

#include "tests/solver/particles/support.hpp"

namespace slabflow::test {
namespace {

using std::numbers::pi;

Settings still_air() {
  return R"toml(
    grid.cells = [5, 3, 12]
    grid.size = [100, 60, 40]
    grid.z_faces = "40 * s^1.7")toml";
}

Settings wind(double u, double v) {
  return fmt::format("initial.u = {}\ninitial.v = {}", u, v);
}

double gap_from(Trial& trial, const Vectors& exact) {
  return largest_gap(trial.grid(), positions_of(trial), exact);
}

TEST(Paths, AreOfThirdOrderInTime) {
  // An inertial oscillation: every particle goes round a circle.
  const auto error = [](double step) {
    Trial trial(still_air() + wind(2, 0) + "forcing.coriolis = 0.1" + fixed_step(step) +
                particles_at({{95, 5, 17}}));
    return gap_from(trial.run_to(20), {{95 + 20 * std::sin(2), 5 + 20 * (std::cos(2) - 1), 17}});
  };
  EXPECT_NEAR(std::log2(error(0.5) / error(0.25)), 3, 0.1);
  EXPECT_LT(error(0.25), 1e-4);
}

/// Steady rolls between free-slip walls, whose axis lies along y or x.
Vector through_the_rolls(Vector at, int across, double time) {
  const auto rate = [&](const Vector& point) {
    Vector velocity{};
    velocity[across] = std::sin(point[across]) * std::cos(point[2]);
    velocity[2] = -std::cos(point[across]) * std::sin(point[2]);
    return velocity;
  };
  constexpr int steps = 4000;
  for (int n = 0; n < steps; ++n) {
    Vector middle = at;
    for (int axis = 0; axis < 3; ++axis) middle[axis] += time / steps / 2 * rate(at)[axis];
    for (int axis = 0; axis < 3; ++axis) at[axis] += time / steps * rate(middle)[axis];
  }
  return at;
}

double error_in_rolls(int levels, int across, const char* faces) {
  Vectors start;
  for (int n = 0; n <= 60; ++n) {
    // From wall to wall.
    start.push_back({std::fmod(2.4 * n, 2 * pi), std::fmod(1.7 * n, 2 * pi), 3.14159 * n / 60});
  }
  const char axis = "xy"[across];
  Trial trial((across == 0 ? cells(2 * levels, 1, levels) : cells(2, 2 * levels, levels)) +
              "grid.size = ['2 * pi', '2 * pi', 'pi']" + fmt::format("grid.z_faces = '{}'", faces) +
              fmt::format("initial.{} = 'sin({}) * cos(z)'", "uv"[across], axis) +
              fmt::format("initial.w = '-cos({}) * sin(z)'", axis) + fixed_step(0.4 / levels) +
              particles_at(start));
  for (Vector& at : start) at = through_the_rolls(at, across, 1);
  return gap_from(trial.run_to(1), start);
}

TEST(Paths, AreOfSecondOrderInSpace) {
  for (const char* faces : {"pi * s", "pi * s * (0.6 + 0.4 * s)"}) {
    for (const int across : {0, 1}) {
      const double fine = error_in_rolls(32, across, faces);
      EXPECT_NEAR(std::log2(error_in_rolls(16, across, faces) / fine), 2, 0.2) << faces << across;
      EXPECT_LT(fine, 1e-2);
    }
  }
}

TEST(Paths, AreExactInAnEvenWindHoweverOftenTheyWrap) {
  EXPECT_TRUE(rc::check([] {
    const auto between = [](int low, int high) {
      return *rc::gen::resize(100, rc::gen::inRange(10 * low, 10 * high + 1)) / 10.0;
    };
    const Vector start{between(0, 100), between(0, 60), between(0, 40)};
    const double u = between(-20, 20);
    const double v = between(-400, 400);  // many laps in a step: one cell sets no limit
    Trial trial(still_air() + cells(5, 1, 12) + wind(u, v) + fixed_step(1) + particles_at({start}));
    trial.take_steps(7);
    const Vector exact{start[0] + 7 * u, start[1] + 7 * v, start[2]};
    RC_ASSERT(gap_from(trial, {exact}) < 1e-10);
    const Results found = trial.statistics();
    RC_ASSERT(std::abs(found.at("particle_x")[0] - exact[0]) < 1e-7);
    RC_ASSERT(std::abs(found.at("particle_y")[0] - exact[1]) < 1e-7);
  }));
}

TEST(Paths, ExistOnAGridOfOneCell) {
  if (ranks::count() > 1) GTEST_SKIP();
  for (const auto sampling : {ParticleSampling::direct, ParticleSampling::packed}) {
    Trial trial(still_air() + cells(1, 1, 1) + wind(3, -2) + fixed_step(1) +
                    particles_at({{1, 2, 0}, {1, 2, 40}}),
                {Precision::float64, {}, {ParticleOrder::sorted, sampling}});
    EXPECT_LT(gap_from(trial.take_steps(4), {{13, -6, 0}, {13, -6, 40}}), 1e-12);
  }
}

TEST(Paths, KeepTheirDigitsInSinglePrecision) {
  // Each step is less than half the gap between two floats near 99, so a float would not move.
  Trial trial(still_air() + wind(3e-6, 0) + fixed_step(1) + particles_at({{99, 1, 20}}), in_single);
  EXPECT_LT(gap_from(trial.take_steps(200), {{99 + 6e-4, 1, 20}}), 3e-6);
}

TEST(Paths, BeginExactlyAtTheRelease) {
  Trial trial(still_air() + wind(2, 1) + fixed_step(1) + particles_at({{10, 10, 10}}) +
              "particles.release = 3.25");
  EXPECT_LT(gap_from(trial.take_steps(3), {{10, 10, 10}}), 1e-13);
  EXPECT_LT(gap_from(trial.take_steps(5), {{19.5, 14.75, 10}}), 1e-12);
}

TEST(Paths, SettleThroughAnyNumberOfLevelsAndEndOnTheWall) {
  for (const double speed : {7.0, 35.0, -7.0, -35.0}) {
    const double start = speed > 0 ? 39 : 1;
    Trial trial(still_air() + wind(2, 0) + fixed_step(1) + particles_at({{10, 10, start}}) +
                fmt::format("particles.settling = {}", speed));
    EXPECT_LT(gap_from(trial.take_steps(1), {{12, 10, start - speed}}), 1e-12);
    EXPECT_EQ(trial.series("particle_deposited"), 0);
    const Vector landing{10 + 2 * 39 / std::abs(speed), 10, speed > 0 ? 0.0 : 40.0};
    EXPECT_LT(gap_from(trial.take_steps(9), {landing}), 1e-12);
    EXPECT_EQ(trial.series("particle_deposited"), 1);
  }
}

TEST(Paths, OverTheGroundAreTheSameInAMovingFrame) {
  Trial trial(still_air() + wind(2, 1) + fixed_step(1) + "forcing.frame_velocity = [3, -1]" +
              particles_at({{10, 10, 5}}) + "particles.settling = 2");
  trial.take_steps(2);
  EXPECT_LT(gap_from(trial, {{8, 14, 1}}), 1e-12);
  EXPECT_NEAR(trial.series("particle_x"), 14, 1e-7);
  trial.take_steps(20);  // it lands after 2.5 s
  EXPECT_NEAR(trial.series("particle_x"), 15, 1e-7);
  EXPECT_NEAR(trial.series("particle_y"), 12.5, 1e-7);
}

TEST(Paths, WaitOverTheGroundInAMovingFrame) {
  Trial trial(still_air() + wind(2, 1) + fixed_step(1) + "forcing.frame_velocity = [3, -1]" +
              particles_at({{10, 10, 5}}) + "particles.release = 40.5");
  EXPECT_LT(gap_from(trial.take_steps(40), {{10 - 120, 10 + 40, 5}}), 1e-11);
  EXPECT_NEAR(trial.series("particle_x"), 10, 1e-7);
  EXPECT_LT(gap_from(trial.take_steps(2), {{13 - 126, 11.5 + 42, 5}}), 1e-11);
  EXPECT_NEAR(trial.series("particle_y"), 11.5, 1e-7);
}

TEST(Paths, FeelEveryLevelThatTheyFallThroughInAStep) {
  // The drift is the integral of u over the fall, divided by the speed of falling.
  const Settings shear = still_air() + cells(2, 1, 40) + "grid.z_faces = '40 * s'" +
                         "initial.u = 'sin(pi * z / 10)^2'\nparticles.settling = 4" +
                         particles_at({{10, 10, 30}});
  for (const Settings& step : {Settings{}, fixed_step(25)}) {
    Trial trial(shear + step);
    EXPECT_GE(trial->step_limit(), 16);
    EXPECT_LT(gap_from(trial.run_to(50), {{10 + 15.0 / 4, 10, 0}}), 0.01);
  }
}

TEST(Paths, SinkWithTheAir) {
  Trial trial(still_air() + fixed_step(1) + "forcing.subsidence = '-0.01 * z'" +
              particles_at({{10, 10, 39.5}, {10, 10, 0.2}}));
  const double left = std::exp(-0.5);
  EXPECT_LT(gap_from(trial.run_to(50), {{10, 10, 39.5 * left}, {10, 10, 0.2 * left}}), 1e-6);
}

TEST(Samples, AreLinearBetweenCellCentresAndPickedByStride) {
  Trial trial(still_air() + R"toml(
    physics.thermodynamics = "dry"
    initial.theta = "300 + x / 100 + y / 30 + z / 7"
    bottom.theta = { flux = 0 }
    top.theta = { flux = 0 }
    output.fields = { every = 1, variables = ["w"] }
    particles.count = 1000
    particles.box_min = [10, 10, 1]
    particles.box_max = [90, 50, 37]
    particles.sample = ["theta"]
    particles.stride = 7)toml");
  const Particles::Points points = trial->particles()->points(Precision::float64);
  const auto at = points.positions.as<double>();
  const auto ids = points.values.at(0).as<std::int64_t>();
  EXPECT_EQ(ids_of(points).size(), 143);
  EXPECT_TRUE(std::ranges::is_sorted(ids));
  for (std::size_t n = 0; n < ids.size(); ++n) {
    EXPECT_EQ(ids[n] % 7, 0);
    EXPECT_NEAR(points.values.at(1).as<double>()[n],
                300 + at[3 * n] / 100 + at[3 * n + 1] / 30 + at[3 * n + 2] / 7, 1e-12);
  }
}

}  // namespace
}  // namespace slabflow::test
