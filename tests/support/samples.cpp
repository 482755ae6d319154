#include "tests/support/samples.hpp"

#include <fmt/core.h>

#include <array>

namespace slabflow::test {
namespace {

const char* const smoke = R"toml(
    physics.tracers = ["smoke"]
    initial.smoke = "1 + sin(2 * pi * x / 1300) * z / 1500"
    noise.amplitude.smoke = 0.2)toml";

const char* const warm_below = R"toml(
    physics.thermodynamics = "dry"
    initial.theta = "300 + 0.003 * max(z - 600, 0)"
    noise.amplitude.theta = 0.3
    bottom.theta = { flux = 0.1 }
    top.theta = { gradient = 0.003 })toml";

const char* const cloudy = R"toml(
    physics.thermodynamics = "moist"
    initial.qt = "0.018 - 3e-6 * z"
    noise.amplitude.qt = 2e-3
    bottom.qt = { flux = 5e-5 }
    top.qt = { flux = 0 })toml";

const char* const closure = R"(physics.closure = "smagorinsky")";
const char* const rough_floor = "bottom.momentum = 'rough'\nbottom.roughness = 0.02";
const char* const rough_lid = "top.momentum = 'rough'\ntop.roughness = 0.05";

std::vector<Sample> on_grid(const std::string& suffix, const Settings& grid) {
  std::vector<Sample> samples;
  for (const auto& [name, flow] : std::vector<std::pair<std::string, Settings>>{
           {"dns", dns()}, {"dry", dry()}, {"moist", moist()}, {"mixed", mixed()}}) {
    samples.push_back({name + suffix + "_double", flow + grid, Precision::float64});
    samples.push_back({name + suffix + "_single", flow + grid, Precision::float32});
  }
  return samples;
}

}  // namespace

Settings winds() {
  return R"toml(
    grid.cells = [13, 17, 19]
    grid.size = [1300, 1500, 1500]
    grid.z_faces = "1500 * s * (0.6 + 0.4 * s)"
    time.max_step = 10
    initial.u = "2 + z / 1000 + sin(2 * pi * y / 1500)"
    initial.v = "-1 + cos(2 * pi * x / 1300) * z / 1500"
    noise.amplitude.u = 1
    noise.amplitude.v = 1
    noise.amplitude.w = 1)toml";
}

Settings dns() {
  return winds() + R"toml(
    physics.viscosity = 3
    bottom.momentum = "no-slip"
    top.momentum = "no-slip"
    forcing.bulk_velocity = 2.5)toml";
}

Settings dry() {
  return winds() + warm_below + closure + rough_floor + smoke + R"toml(
    bottom.smoke = { flux = 0.01 }
    forcing.sponge = { start = 1000, rate = 0.01 })toml";
}

Settings moist() {
  return dry() + cloudy + R"toml(
    physics.advection = "upwind5"
    reference.density = "anelastic"
    bottom.friction_velocity = 0.28
    forcing.coriolis = 1e-3
    forcing.geostrophic_u = "3 + z / 1000"
    forcing.subsidence = "-0.02 * sin(2 * pi * z / 1500)"
    forcing.tendency.qt = "-1e-7 * (1 - z / 1500)"
    forcing.frame_velocity = [2, -0.5])toml";
}

Settings mixed() {
  return dry() + cloudy + rough_lid + R"toml(
    physics.viscosity = 0.5
    physics.diffusivity = 0.7
    physics.tracers = ["smoke", "dust", "soot"]
    physics.limited = ["qt", "dust"]
    initial.dust = "x < 600 && z < 700"
    initial.soot = "cos(2 * pi * y / 1500) + sin(z / 100)"
    bottom.theta = { value = "299 - t / 100" }
    bottom.qt = { value = 0.018 }
    bottom.dust = { value = 1 }
    top.soot = { gradient = "1e-3 * cos(t / 20)" }
    forcing.bulk_velocity = 3
    forcing.subsidence = "-1e-5 * z * (1 + t / 50)"
    forcing.tendency.theta = "1e-3 * sin(t / 20) * z / 1500"
    forcing.nudging.v = { target = "t / 50", rate = 0.01 }
    forcing.nudging.soot = { target = 1, rate = "1e-5 * z" }
    output.statistics = { every = 100, spectra = true })toml";
}

std::vector<Sample> main_samples() {
  return on_grid("", {});
}

std::vector<Sample> awkward_samples() {
  // A GPU's tridiagonal solver changes shape at 256, 512, 1024 and 2048 levels.
  const std::vector<std::array<int, 3>> grids{{1, 1, 1},    {2, 1, 3},    {1, 6, 13},
                                              {131, 1, 12}, {70, 37, 2},  {3, 2, 300},
                                              {2, 3, 600},  {2, 2, 1100}, {2, 1, 2500}};
  std::vector<Sample> samples;
  for (const auto& [nx, ny, nz] : grids) {
    for (Sample& sample : on_grid(fmt::format("_{}x{}x{}", nx, ny, nz), cells(nx, ny, nz))) {
      samples.push_back(std::move(sample));
    }
  }
  return samples;
}

std::vector<Option> options() {
  const Settings plain = winds() + cells(7, 6, 14);
  const Settings viscous = plain + smoke + "physics.viscosity = 3";
  const Settings warm = plain + warm_below + closure;
  const Settings cooled = warm + rough_floor + "bottom.theta = { value = 299 }";
  const Settings turning = plain + "forcing.coriolis = 1e-3";
  return {
      {"cfl", plain + "time.max_step = 1000", "time.cfl = 0.5"},
      {"viscosity", plain, "physics.viscosity = 3"},
      {"diffusivity", viscous, "physics.diffusivity = 10"},
      {"upwind5", viscous, "physics.advection = 'upwind5'"},
      {"limited_tracer", viscous, "physics.limited = ['smoke']"},
      {"limited_theta", warm, "physics.limited = ['theta']"},
      {"closure", viscous, closure},
      {"smagorinsky_constant", warm, "physics.smagorinsky_constant = 0.1"},
      {"turbulent_prandtl", warm, "physics.turbulent_prandtl = 1"},
      {"buoyancy", viscous, R"toml(
          physics.thermodynamics = "buoyancy"
          initial.b = "1e-4 * z + 0.01 * sin(2 * pi * x / 1300)"
          bottom.b = { value = 0.1 }
          top.b = { flux = 1e-3 })toml"},
      {"dry", plain, warm_below},
      {"moist", warm, cloudy},
      {"anelastic", warm, "reference.density = 'anelastic'"},
      {"reference_theta", warm, "reference.theta = 280"},
      {"surface_pressure", warm + cloudy, "reference.surface_pressure = 9e4"},
      {"quadrature_points", warm + cloudy, "reference.quadrature_points = 1"},
      {"noise_seed", plain, "noise.seed = 5"},
      {"noise_below", plain, "noise.below = 500"},
      {"no_slip_floor", viscous, "bottom.momentum = 'no-slip'"},
      {"no_slip_lid", viscous, "top.momentum = 'no-slip'"},
      {"rough_floor", warm, rough_floor},
      {"rough_lid", warm, rough_lid},
      {"rough_without_closure", viscous, rough_floor},
      {"friction_velocity", cooled, "bottom.friction_velocity = 0.3"},
      {"stable_momentum", cooled, "bottom.stable_momentum = 6"},
      {"stable_heat", cooled, "bottom.stable_heat = 5"},
      {"wall_flux", viscous, "top.smoke = { flux = '0.01 * t' }"},
      {"wall_value", viscous, "top.smoke = { value = 5 }"},
      {"wall_gradient", viscous, "bottom.smoke = { gradient = 0.1 }"},
      {"coriolis", plain, "forcing.coriolis = 1e-3"},
      {"geostrophic_u", turning, "forcing.geostrophic_u = 'z / 100'"},
      {"geostrophic_v", turning, "forcing.geostrophic_v = 't / 10'"},
      {"pressure_gradient", plain, "forcing.pressure_gradient = '1e-3 * t'"},
      {"bulk_velocity", plain, "forcing.bulk_velocity = 4"},
      {"frame_velocity", cooled, "forcing.frame_velocity = [2, -1]"},
      {"subsidence", warm + smoke, "forcing.subsidence = -0.05"},
      {"sponge", warm + smoke, "forcing.sponge = { start = 700, rate = 0.01 }"},
      {"wind_tendency", plain, "forcing.tendency.v = '1e-5 * z'"},
      {"tracer_tendency", viscous, "forcing.tendency.smoke = '1e-6 * z * t'"},
      {"wind_nudging", plain, "forcing.nudging.u = { target = 5, rate = 0.01 }"},
      {"theta_nudging", warm, "forcing.nudging.theta = { target = 305, rate = 0.01 }"},
  };
}

}  // namespace slabflow::test
