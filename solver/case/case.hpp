#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "mesh/grid.hpp"
#include "solver/case/function.hpp"

namespace slabflow {

enum class Advection : std::uint8_t { centered2, upwind5 };
enum class Closure : std::uint8_t { none, smagorinsky };
enum class Thermodynamics : std::uint8_t { none, buoyancy, dry, moist };
enum class Precision : std::uint8_t { float32, float64 };

/// Everything that a case file says, checked and with defaults filled in. Units are SI.
struct Case {
  struct Time {
    double start = 0;
    double end = 0;
    double cfl = 1.2;
    std::optional<double> step;
    std::optional<double> max_step;
  };

  struct Physics {
    double viscosity = 0;
    double diffusivity = 0;
    Advection advection = Advection::centered2;
    Closure closure = Closure::none;
    double smagorinsky_constant = 0.23;
    double turbulent_prandtl = 1.0 / 3;
    Thermodynamics thermodynamics = Thermodynamics::none;
  };

  struct Reference {
    bool anelastic = false;
    std::optional<Function> theta;  ///< of z; without it, the initial mean profiles
    double surface_pressure = 1e5;
    int quadrature_points = 16;  ///< of the hydrostatic integral: `--level-cost`
  };

  struct Wall {
    enum class Momentum : std::uint8_t { free_slip, no_slip, rough };
    Momentum momentum = Momentum::free_slip;
    double roughness = 0;
    std::optional<double> friction_velocity;  ///< fixed, on a rough wall
    double stable_momentum = 4.8;             ///< phi_m = 1 + this z/L
    double stable_heat = 7.8;                 ///< phi_h = 1 + this z/L
  };

  /// What a scalar does at a wall.
  struct Boundary {
    enum class Kind : std::uint8_t { flux, value, gradient };
    Kind kind = Kind::flux;
    Function amount;  ///< of t
  };

  /// Pulls a field's horizontal mean towards a target.
  struct Nudging {
    Function target;  ///< of z and t
    Function rate;    ///< of z and t
  };

  /// One prognostic field.
  struct Field {
    std::string name;
    Function initial;  ///< of x, y and z
    double noise = 0;
    // The rest does not apply to w.
    std::optional<Function> tendency;  ///< of z and t
    std::optional<Nudging> nudging;
    // The rest applies to scalars only.
    Boundary bottom;
    Boundary top;
    bool limited = false;
  };

  struct Noise {
    std::uint32_t seed = 0;
    std::optional<double> below;
  };

  struct Sponge {
    double start = 0;
    double rate = 0;
  };

  struct Forcing {
    double coriolis = 0;
    Function geostrophic_u;  ///< of z and t
    Function geostrophic_v;
    Function pressure_gradient;  ///< of t
    std::optional<double> bulk_velocity;
    std::optional<Function> subsidence;  ///< of z and t
    bool subsidence_moves_wind = true;
    std::optional<Sponge> sponge;
    std::array<double, 2> frame_velocity{};
  };

  struct Snapshots {
    double every = 0;
    std::vector<std::string> variables;
    Precision precision = Precision::float32;
    bool netcdf = false;  ///< besides VTK
  };

  struct Slices : Snapshots {
    std::array<std::vector<double>, 3> positions;  ///< of planes of constant x, y and z
  };

  struct Statistics {
    double every = 0;
    bool spectra = false;
  };

  struct Output {
    std::optional<Snapshots> fields;
    std::optional<Slices> slices;
    std::optional<Statistics> statistics;
    std::optional<double> checkpoint_every;
  };

  struct Particles {
    std::int64_t count = 0;  ///< spread at random over the box, or the number of positions
    std::array<double, 3> box_min{};
    std::array<double, 3> box_max{};
    std::vector<std::array<double, 3>> positions;
    std::uint32_t seed = 0;
    double release = 0;
    double settling = 0;              ///< downward speed
    std::vector<std::string> sample;  ///< scalars written at the particles
    std::int64_t stride = 1;          ///< only ids that are a multiple of this are written
  };

  std::string title;
  Grid grid;
  Time time;
  Physics physics;
  Reference reference;
  /// u, v, w; then b, or theta, or theta and qt; then the tracers.
  std::vector<Field> fields;
  Noise noise;
  Wall bottom;
  Wall top;
  Forcing forcing;
  Output output;
  std::optional<Particles> particles;

  static constexpr int velocities = 3;
  static constexpr int max_tracers = 64;

  [[nodiscard]] int scalar_count() const { return static_cast<int>(fields.size()) - velocities; }
  [[nodiscard]] const Field& scalar(int n) const { return fields[velocities + n]; }
  [[nodiscard]] int thermodynamic_count() const {
    if (physics.thermodynamics == Thermodynamics::none) return 0;
    return physics.thermodynamics == Thermodynamics::moist ? 2 : 1;
  }
};

}  // namespace slabflow
