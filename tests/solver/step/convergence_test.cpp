#include <fmt/core.h>

#include <cmath>
#include <complex>

#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

struct Convergence {
  double coarse;
  double fine;
  double refinement;

  [[nodiscard]] double order() const { return std::log(coarse / fine) / std::log(refinement); }
};

/// A decaying roll that lies askew and drifts with the wind, and a dye on its streamlines.
const Settings roll = R"toml(
    grid.size = ["2 * pi", "2 * pi", "pi"]
    time.step = 0.0125
    physics.viscosity = 0.1
    physics.tracers = ["dye"]
    initial.u = "1 + sin(x + y) * cos(z) / 2"
    initial.v = "-0.4 + sin(x + y) * cos(z) / 2"
    initial.w = "-cos(x + y) * sin(z)"
    initial.dye = "sin(x + y) * sin(z)"
    bottom.dye = { value = 0 }
    top.dye = { value = 0 })toml";

/// The grid drifts too, at `frame` along x and y together.
std::map<std::string, Exact> exact_roll(double frame) {
  const auto phase = [=](const Point& p) { return p.x + p.y - (0.6 - frame) * p.t; };
  const auto decay = [](const Point& p) { return std::exp(-0.3 * p.t); };
  const auto across = [=](const Point& p) { return decay(p) * sin(phase(p)) * cos(p.z) / 2; };
  return {{"u", [=](const Point& p) { return 1 + across(p); }},
          {"v", [=](const Point& p) { return -0.4 + across(p); }},
          {"w", [=](const Point& p) { return -decay(p) * cos(phase(p)) * sin(p.z); }},
          {"dye", [=](const Point& p) { return decay(p) * sin(phase(p)) * sin(p.z); }}};
}

class Space : public testing::TestWithParam<Sample> {};

TEST_P(Space, IsAtLeastSecondOrder) {
  Trial coarse(roll + GetParam().settings + cells(13, 15, 11));
  Trial fine(roll + GetParam().settings + cells(39, 45, 33));
  coarse.run_to(0.2);
  fine.run_to(0.2);
  const auto& frame = fine.setup().forcing.frame_velocity;
  for (const auto& [name, exact] : exact_roll(frame[0] + frame[1])) {
    const Convergence found{coarse.error(name, exact), fine.error(name, exact), 3};
    EXPECT_LT(found.fine, 2e-3) << name;
    EXPECT_GT(found.order(), 1.8) << name;
  }
}

const Settings stretched = R"toml(grid.z_faces = "pi * s * (0.6 + 0.4 * s)")toml";

INSTANTIATE_TEST_SUITE_P(
    Roll, Space,
    testing::Values(Sample{"uniform", ""}, Sample{"stretched", stretched},
                    Sample{"upwind", stretched + "physics.advection = 'upwind5'"},
                    Sample{"moving_frame", stretched + "forcing.frame_velocity = [1.5, -0.2]"}),
    testing::PrintToStringParamName());

TEST(Time, IsThirdOrderInADecayingVortex) {
  const auto error = [](double step) {
    Trial trial(fixed_step(step) + R"toml(
        grid.cells = [5, 5, 1]
        grid.size = ["2 * pi", "2 * pi", 10]
        physics.viscosity = 0.5
        initial.u = "sin(x) * cos(y)"
        initial.v = "-cos(x) * sin(y)")toml");
    // The vortex is a mode of the discrete equations, so only the step makes an error.
    const double wavenumber = 2 * sin(trial.grid().dx() / 2) / trial.grid().dx();
    return trial.run_to(1).error("u", [&](const Point& p) {
      return sin(p.x) * cos(p.y) * std::exp(-wavenumber * wavenumber * p.t);
    });
  };
  const Convergence found{error(0.1), error(0.05), 2};
  EXPECT_LT(found.fine, 2e-6);
  EXPECT_NEAR(found.order(), 3, 0.1);
}

TEST(Time, IsThirdOrderWithForcingAndWallsThatVary) {
  // In one cell, each field is driven in its own way along sin(2 t).
  const Settings driven = R"toml(
      grid.cells = [1, 1, 1]
      grid.size = [1, 1, 1]
      physics.diffusivity = 0.5
      physics.tracers = ["valued", "fed", "nudged"]
      initial.valued = 0
      initial.fed = 0
      initial.nudged = 0
      bottom.valued = { value = "sin(2 * t) + 2 * cos(2 * t)" }
      bottom.fed = { flux = "sin(2 * t) + 2 * cos(2 * t)" }
      top.fed = { value = 0 }
      forcing.nudging.nudged = { target = "sin(2 * t) + 2 * cos(2 * t) / (1 + t)", rate = "1 + t" }
      forcing.coriolis = 1
      forcing.pressure_gradient = "2 * cos(2 * t)"
      forcing.geostrophic_v = "sin(2 * t)"
      forcing.geostrophic_u = "sin(2 * t) + cos(2 * t)"
      forcing.tendency.v = "cos(2 * t)")toml";
  Trial coarse(driven + fixed_step(0.05));
  Trial fine(driven + fixed_step(0.025));
  coarse.run_to(1);
  fine.run_to(1);
  const Exact exact = [](const Point& p) { return sin(2 * p.t); };
  for (const std::string name : {"u", "v", "valued", "fed", "nudged"}) {
    const Convergence found{coarse.error(name, exact), fine.error(name, exact), 2};
    EXPECT_LT(found.fine, 1e-5) << name;
    EXPECT_NEAR(found.order(), 3, 0.15) << name;
  }
}

TEST(Time, IsThirdOrderWithTheClosureAndTheSurfaceLayer) {
  // Stable air would switch the closure off in places, and a tracer near zero would meet its
  // floor. Neither is smooth.
  const Settings smooth = dry() + cells(7, 6, 8) + R"toml(
      time.max_step = 100
      initial.u = "8 + z / 100"
      initial.theta = "305 - 0.003 * z"
      noise.amplitude.theta = 0.01
      initial.smoke = "3 + sin(2 * pi * x / 1300) * z / 1500"
      bottom.theta = { value = "307 + t / 4" }
      forcing.bulk_velocity = 15
      forcing.subsidence = "-0.1 - t / 100")toml";
  const auto after_steps_of = [&](double step) {
    Trial trial(smooth);
    while (trial->time() < 16) trial->advance(step, trial->time() + step);
    return state_of(trial);
  };
  const Results coarse = after_steps_of(2);
  const Results middle = after_steps_of(1);
  const Results fine = after_steps_of(0.5);
  for (const std::string name : {"state u", "state w", "state theta", "state smoke"}) {
    const Convergence found{largest(coarse.at(name) - middle.at(name)),
                            largest(middle.at(name) - fine.at(name)), 2};
    EXPECT_NEAR(found.order(), 3, 0.15) << name;
  }
}

TEST(Upwind, IsFifthOrderForScalarsAndWinds) {
  const auto carried = [](int count) {
    return cells(count, count, 1) + R"toml(
        grid.size = ["2 * pi", "2 * pi", 1]
        time.step = 0.005
        physics.advection = "upwind5"
        physics.tracers = ["dye"]
        initial.u = 1
        initial.v = -0.5
        initial.dye = "sin(x - y)")toml";
  };
  Trial coarse(carried(17));
  Trial fine(carried(35));
  coarse.run_to(0.5);
  fine.run_to(0.5);
  const Exact dye = [](const Point& p) { return sin(p.x - p.y - 1.5 * p.t); };
  const Convergence of_dye{coarse.error("dye", dye), fine.error("dye", dye), 35.0 / 17};
  EXPECT_LT(of_dye.fine, 3e-6);
  EXPECT_NEAR(of_dye.order(), 5, 0.1);

  Trial coarse_wind(carried(17) + "initial.v = 'sin(x)'");
  Trial fine_wind(carried(35) + "initial.v = 'sin(x)'");
  const Exact wave = [](const Point& p) { return sin(p.x - p.t); };
  const Convergence of_wind{coarse_wind.run_to(0.5).error("v", wave),
                            fine_wind.run_to(0.5).error("v", wave), 35.0 / 17};
  EXPECT_LT(of_wind.fine, 2e-6);
  EXPECT_NEAR(of_wind.order(), 5, 0.1);
}

const Settings channel = R"toml(
    grid.size = [1, 1, 2]
    grid.z_faces = "1 + tanh(2 * s - 1) / tanh(1)"
    physics.viscosity = 0.5
    bottom.momentum = "no-slip")toml";

TEST(LaminarFlow, IsPoiseuillesUnderAPressureGradientOrABulkVelocity) {
  for (const char* drive : {"forcing.pressure_gradient = 1.5", "forcing.bulk_velocity = 1"}) {
    SCOPED_TRACE(drive);
    const Settings flow = channel + "top.momentum = 'no-slip'" + drive;
    Trial coarse(flow + cells(1, 1, 9));
    Trial fine(flow + cells(1, 1, 27));
    const Exact parabola = [](const Point& p) { return 1.5 * p.z * (2 - p.z); };
    const Convergence found{coarse.run_to(8).error("u", parabola),
                            fine.run_to(8).error("u", parabola), 3};
    EXPECT_LT(found.fine, 5e-3);
    EXPECT_NEAR(found.order(), 2, 0.2);
    EXPECT_NEAR(fine.series("friction_velocity"), std::sqrt(1.5), 3e-3);
    EXPECT_NEAR(fine.series("dissipation"), 1.5, 1e-2);
    EXPECT_NEAR(fine.series("bulk_velocity"), 1, fine.setup().forcing.bulk_velocity ? 1e-14 : 5e-3);
  }
}

TEST(LaminarFlow, SettlesIntoEkmansSpiral) {
  const Settings flow = channel + R"toml(
      grid.z_faces = "2 * s * (0.8 + 0.2 * s)"
      forcing.coriolis = 1
      forcing.geostrophic_u = 0.8
      forcing.geostrophic_v = -0.6)toml";
  Trial coarse(flow + cells(1, 1, 7));
  Trial fine(flow + cells(1, 1, 21));
  coarse.run_to(35);
  fine.run_to(35);
  const auto spiral = [](double z) {
    const std::complex turn(1.0, 1.0);
    return std::complex(0.8, -0.6) * (1.0 - std::cosh(turn * (2 - z)) / std::cosh(turn * 2.0));
  };
  const std::map<std::string, Exact> exact{
      {"u", [&](const Point& p) { return spiral(p.z).real(); }},
      {"v", [&](const Point& p) { return spiral(p.z).imag(); }}};
  for (const auto& [name, wind] : exact) {
    const Convergence found{coarse.error(name, wind), fine.error(name, wind), 3};
    EXPECT_LT(found.fine, 2e-3) << name;
    EXPECT_NEAR(found.order(), 2, 0.2) << name;
  }
}

TEST(Symmetry, SwappingXAndYSwapsTheSolution) {
  // A mirror also reverses the sense of rotation.
  const auto flow = [](char x, char y, char u, char v, int turn) {
    return moist() +
           fmt::format(R"toml(
        physics.limited = ["smoke"]
        noise.below = 1e-3
        initial.{u} = "2 + sin(2 * pi * {y} / 1500) * cos(z / 300) + cos(4 * pi * {x} / 1300)"
        initial.{v} = "-1 + cos(2 * pi * ({x} / 1300 + {y} / 750)) * z / 1500"
        initial.w = "sin(2 * pi * {x} / 1300) * sin(pi * z / 1500)"
        initial.qt = "0.018 - 3e-6 * z + 2e-3 * sin(2 * pi * ({x} / 650 - {y} / 1500))"
        initial.smoke = "{x} < 500 && {y} > 700"
        forcing.coriolis = {f}
        forcing.geostrophic_{u} = 3
        forcing.geostrophic_{v} = "z / 1000")toml",
                       fmt::arg("x", x), fmt::arg("y", y), fmt::arg("u", u), fmt::arg("v", v),
                       fmt::arg("f", turn * 1e-3)) +
           "noise.amplitude.w = 0";
  };
  Trial plain(flow('x', 'y', 'u', 'v', 1));
  Trial mirror(flow('y', 'x', 'v', 'u', -1) + cells(17, 13, 19) + R"toml(
      grid.size = [1500, 1300, 1500]
      forcing.frame_velocity = [-0.5, 2])toml");
  Results swapped = state_of(mirror.take_steps(4));
  std::swap(swapped.at("state u"), swapped.at("state v"));
  for (auto& [name, values] : swapped) {
    const Values before = values;
    for (int n = 1; n < std::ssize(values); ++n) {
      values[n] = before[n / (13 * 17) * 13 * 17 + n % 13 * 17 + n / 13 % 17];
    }
  }
  EXPECT_TRUE(agree(swapped, state_of(plain.take_steps(4)), Precision::float64));
}

}  // namespace
}  // namespace slabflow::test
