#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "solver/case/doubts.hpp"
#include "solver/case/fields.hpp"
#include "solver/case/survey.hpp"

// What wall fluxes and tendencies would do to the mean of a field over the domain.
namespace slabflow {
namespace {

using Doubts = std::vector<Doubt>;

struct Source {
  std::string key;
  Function amount;
  double inward = 0;  ///< 1 for the floor's flux, -1 for the lid's, 0 for a tendency

  [[nodiscard]] bool is_flux() const { return inward != 0; }
  [[nodiscard]] double mean_rate(const Grid& grid, double t) const {
    return mean_of(amount, grid, t) * (is_flux() ? inward / grid.height() : 1);
  }
};

std::vector<Source> sources_of(const Case::Field& field, const Case& setup) {
  std::vector<Source> sources;
  const auto add = [&](const Source& source) {
    if (peak_of(source.amount, setup) != 0) sources.push_back(source);
  };
  using enum Case::Boundary::Kind;
  if (field.bottom.kind == flux) add({"bottom." + field.name + ".flux", field.bottom.amount, 1});
  if (field.top.kind == flux) add({"top." + field.name + ".flux", field.top.amount, -1});
  if (field.tendency) add({"forcing.tendency." + field.name, *field.tendency});
  if (field.name == "u") add({"forcing.pressure_gradient", setup.forcing.pressure_gradient});
  return sources;
}

/// The course of the change that some sources make to the mean, against the field's nudging.
struct Delivery {
  Interval change{0, 0};
  Interval mean_rate{0, 0};  ///< of the losses and of the gains, over the whole run
  double active_share = 0;   ///< of the run

  [[nodiscard]] double furthest() const {
    return -change.low > change.high ? change.low : change.high;
  }
};

Delivery delivery_of(std::span<const Source> sources, const Case::Field& field, const Case& setup) {
  const Function relaxation = field.nudging ? field.nudging->rate : 0;
  std::vector<double> times = trial_times(relaxation, setup);
  for (const Source& source : sources) times.append_range(trial_times(source.amount, setup));
  std::ranges::sort(times);

  const double duration = times.back() - times.front();
  Delivery delivery;
  double change = 0;
  for (std::size_t n = 1; n < times.size(); ++n) {
    const double span = times[n] - times[n - 1];
    const double t = times[n - 1] + span / 2;
    double rate = 0;
    for (const Source& source : sources) rate += source.mean_rate(setup.grid, t);
    const double damping = mean_of(relaxation, setup.grid, t);
    change = damping > 0 ? std::lerp(change, rate / damping, -std::expm1(-damping * span))
                         : change + rate * span;
    delivery.change = hull(delivery.change, {change, change});
    (rate < 0 ? delivery.mean_rate.low : delivery.mean_rate.high) += rate * span / duration;
    if (rate != 0) delivery.active_share += span / duration;
  }
  return delivery;
}

/// What the weather does to a scalar at most, and what not even a fire does. Fluxes count inward.
struct Sizes {
  const char* unit;
  double watts;  ///< W/m2 in a unit of flux, near the ground
  Interval usual_flux;
  double usual_tendency;
  Interval possible_flux;    ///< on average over the run
  Interval possible_column;  ///< likewise, of a tendency's integral over height
  double possible_change;    ///< of the domain's mean
  const char* other_units;
};

constexpr double air_density = 1.16;

// Sunlight is 1.2 K m/s, and what a black body loses 0.5. A crown fire is under 100. The reference
// state is fixed, so it cannot stand for air whose temperature has changed by half.
constexpr Sizes heat{.unit = "K",
                     .watts = air_density * constants::heat_capacity,
                     .usual_flux = {-0.5, 1.2},
                     .usual_tendency = 5e-3,
                     .possible_flux = {-5, 100},
                     .possible_column = {-50, 100},
                     .possible_change = 150,
                     .other_units = ""};

// A hurricane takes up 5e-4 m/s, and a crown fire gives off 3e-3.
constexpr Sizes water{.unit = "kg/kg",
                      .watts = air_density * constants::latent_heat,
                      .usual_flux = {-1e-3, 1e-3},
                      .usual_tendency = 2e-6,
                      .possible_flux = {-0.02, 0.02},
                      .possible_column = {-0.02, 0.02},
                      .possible_change = 0.03,
                      .other_units = ", and g/kg by 1000"};

// Buoyancy has no absolute zero and needs no reference state, so only a fire's size bounds it.
constexpr Interval within_kelvins(double kelvins) {
  return {-buoyancy_per_kelvin * kelvins, buoyancy_per_kelvin * kelvins};
}
constexpr Sizes buoyancy{.unit = "m/s2",
                         .watts = heat.watts / buoyancy_per_kelvin,
                         .usual_flux = within_kelvins(heat.usual_flux.high),
                         .usual_tendency = buoyancy_per_kelvin * heat.usual_tendency,
                         .possible_flux = within_kelvins(heat.possible_flux.high),
                         .possible_column = within_kelvins(heat.possible_column.high),
                         .possible_change = any_number.high,
                         .other_units = ""};

bool covers(Interval outer, Interval inner) {
  return outer.holds(inner.low) && outer.holds(inner.high);
}

Interval times(double factor, Interval range) {
  return Interval::between(factor * range.low, factor * range.high);
}

void doubt_size(const Source& source, const Case::Field& field, const Sizes& sizes,
                const Case& setup, Doubts& doubts) {
  const Interval given = extremes_of(source.amount, setup);
  if (source.is_flux() ? covers(sizes.usual_flux, times(source.inward, given))
                       : covers({-sizes.usual_tendency, sizes.usual_tendency}, given)) {
    return;
  }
  const Delivery delivery = delivery_of({&source, 1}, field, setup);
  const double peak = peak_of(source.amount, setup);
  const std::string effect = fmt::format("would change the mean of {} by {:.4g} {} in this run",
                                         field.name, delivery.furthest(), sizes.unit);
  doubts.push_back(
      {source.key,
       source.is_flux()
           ? fmt::format("reaches {:g} {} m/s, or about {:.3g} kW/m2, and {}. The flux is "
                         "kinematic: divide W/m2 by {:.0f}{}",
                         peak, sizes.unit, peak * sizes.watts / 1000, effect, sizes.watts,
                         sizes.other_units)
           : fmt::format("reaches {:g} {} per second, and {}. Divide a rate per day by 86400, one "
                         "per hour by 3600{}",
                         peak, sizes.unit, effect, sizes.other_units),
       std::abs(delivery.furthest()) > sizes.possible_change ||
           !covers(source.is_flux() ? sizes.possible_flux : sizes.possible_column,
                   times(setup.grid.height(), delivery.mean_rate))});
}

void doubt_acceleration(const Source& source, const Case::Field& wind, const Case& setup,
                        Doubts& doubts) {
  constexpr double fastest_wind = 150;
  constexpr double speed_of_sound = 340;
  constexpr double speed_over_friction_velocity = 25;
  const Delivery delivery = delivery_of({&source, 1}, wind, setup);
  const double push = std::max(-delivery.mean_rate.low, delivery.mean_rate.high);

  // Rotation or a wall's drag comes to balance it.
  double speed = std::abs(delivery.furthest());
  const double turning = std::abs(setup.forcing.coriolis);
  if (turning > 0) speed = std::min(speed, 2 * push / turning);
  if (setup.bottom.momentum != Case::Wall::Momentum::free_slip ||
      setup.top.momentum != Case::Wall::Momentum::free_slip) {
    speed = std::min(speed, speed_over_friction_velocity * std::sqrt(push * setup.grid.height()));
  }
  if (speed <= fastest_wind || (wind.name == "u" && setup.forcing.bulk_velocity)) return;
  // A wrong unit lasts. A burst is put there on purpose.
  doubts.push_back(
      {source.key,
       fmt::format("reaches {:g} m/s2, and would drive the wind to about {:.3g} m/s. It is an "
                   "acceleration: divide m/s per day by 86400, and per hour by 3600",
                   peak_of(source.amount, setup), speed),
       speed > speed_of_sound && delivery.active_share > 0.75});
}

/// Whether something besides its sources can bring a scalar back, by an amount that is not known.
bool is_open(const Case::Field& field, const Case& setup) {
  using enum Case::Boundary::Kind;
  return setup.forcing.subsidence || field.bottom.kind != flux || field.top.kind == value;
}

void doubt_budget(std::span<const Source> sources, const Case::Field& field, const Sizes& sizes,
                  const Case& setup, Doubts& doubts) {
  if (is_open(field, setup)) return;
  const Range range = range_of_field(field.name);
  const double start = mean_of(field.initial, setup.grid);
  const Interval change = delivery_of(sources, field, setup).change;
  const bool falls = start + change.low < range.low;
  if (!falls && start + change.high <= range.high) return;

  const Source& culprit = *std::ranges::max_element(sources, {}, [&](const Source& source) {
    const Interval own = delivery_of({&source, 1}, field, setup).change;
    return falls ? -own.low : own.high;
  });
  const bool runs_dry = falls && field.name == "qt";  // and then stays at 0, which is lawful
  doubts.push_back({culprit.key,
                    runs_dry ? "would take out more water in this run than the domain holds"
                             : fmt::format("would take the mean of {} to about {:.3g} {} in this "
                                           "run, but it must stay between {:g} and {:g}",
                                           field.name, start + (falls ? change.low : change.high),
                                           sizes.unit, range.low, range.high),
                    !runs_dry});
}

}  // namespace

std::vector<Doubt> doubts_about_sources(const Case& setup) {
  Doubts doubts;
  const bool outdoors = is_outdoors(setup);
  for (int n = 0; n < Case::velocities + setup.thermodynamic_count(); ++n) {
    const Case::Field& field = setup.fields[n];
    const std::vector<Source> sources = sources_of(field, setup);
    const Sizes& sizes = field.name == "qt" ? water : field.name == "b" ? buoyancy : heat;
    const std::size_t earlier = doubts.size();
    for (const Source& source : sources) {
      if (!outdoors) break;
      if (n < Case::velocities) {
        doubt_acceleration(source, field, setup, doubts);
      } else {
        doubt_size(source, field, sizes, setup, doubts);
      }
    }
    const bool explained =
        std::ranges::any_of(std::span(doubts).subspan(earlier), &Doubt::impossible);
    if (!explained && !sources.empty() && (field.name == "theta" || field.name == "qt")) {
      doubt_budget(sources, field, sizes, setup, doubts);
    }
  }
  return doubts;
}

}  // namespace slabflow
