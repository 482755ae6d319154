#include "solver/case/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "solver/case/fields.hpp"
#include "solver/case/section.hpp"
#include "solver/case/survey.hpp"

namespace slabflow {
namespace {

using Doubts = std::vector<Doubt>;

void doubt_coriolis(const Case& setup, Doubts& doubts) {
  const double f = setup.forcing.coriolis;
  if (std::abs(f) <= 2e-3) return;
  doubts.push_back(
      {"forcing.coriolis",
       fmt::format("{:g} 1/s is a turn in {:.3g} s, and the Earth's is at most 1.46e-4. It is not "
                   "the latitude: for 45 degrees, write \"1.458e-4 * sin(45 * pi / 180)\"",
                   f, 4 * std::numbers::pi / std::abs(f)),
       std::abs(f) > 0.05});
}

void doubt_rate(const std::string& key, double rate, Doubts& doubts) {
  if (rate < 0.5) return;
  doubts.push_back({key,
                    fmt::format("{0:g} 1/s relaxes within {1:.3g} s. It is one over the time scale "
                                "in seconds: for {0:g} s, write \"1 / {0:g}\"",
                                rate, 1 / rate),
                    rate >= 2});
}

void doubt_subsidence(const Function& subsidence, const Case& setup, Doubts& doubts) {
  const double peak = peak_of(subsidence, setup);
  if (std::abs(peak) <= 0.1) return;
  // A storm's surroundings can rise that fast for days, but nothing sinks so for long.
  const std::vector<double> times = trial_times(subsidence, setup);
  double descent = 0;
  for (std::size_t n = 1; n < times.size(); ++n) {
    const double speed = -mean_of(subsidence, setup.grid, (times[n - 1] + times[n]) / 2);
    descent += speed * (times[n] - times[n - 1]);
  }
  doubts.push_back(
      {"forcing.subsidence",
       fmt::format("reaches {:g} m/s, and moves the air by {:.3g} m in this run. Large-scale "
                   "subsidence is near -0.005 m/s: divide cm/s by 100",
                   peak, std::abs(descent)),
       peak < -0.2 && descent > setup.grid.height()});
}

void doubt_wind(const std::string& key, const Function& wind, const Case& setup, Doubts& doubts) {
  const double peak = peak_of(wind, setup);
  if (std::abs(peak) <= 150) return;
  doubts.push_back(
      {key,
       fmt::format("reaches {:g} m/s, more than any wind on Earth. Divide cm/s by 100", peak)});
}

void doubt_gradients(const Case::Field& field, double steepest, const char* unit, const Case& setup,
                     Doubts& doubts) {
  // The air next to the floor can be far steeper than any at the lid.
  for (const auto& [wall, boundary, most] : {std::tuple{"bottom", &field.bottom, 10 * steepest},
                                             std::tuple{"top", &field.top, steepest}}) {
    if (boundary->kind != Case::Boundary::Kind::gradient) continue;
    const double peak = peak_of(boundary->amount, setup);
    if (std::abs(peak) <= most) continue;
    doubts.push_back(
        {fmt::format("{}.{}.gradient", wall, field.name),
         fmt::format("{:g} {} per metre is steeper than any air. Divide a gradient per km by 1000",
                     peak, unit),
         std::abs(peak) > 4 * most});
  }
}

void doubt_theta(const std::string& key, const Function& theta, const Case& setup, Doubts& doubts) {
  if (!theta.varies_vertically() || theta.varies_horizontally()) return;
  const Interval span = extremes_of(theta, setup);
  const double lapse = span.width() / setup.grid.height();
  if (span.width() <= 150 || lapse <= 0.1) return;
  doubts.push_back({key,
                    fmt::format("spans {:.4g} to {:.4g} K in a domain of {:g} m. Heights are in "
                                "metres: divide a gradient in K/km by 1000",
                                span.low, span.high, setup.grid.height()),
                    lapse > 0.5});
}

void doubt_water(const std::string& key, const Function& qt, const Case& setup, Doubts& doubts) {
  const double peak = peak_of(qt, setup);
  if (peak <= 0.05) return;
  doubts.push_back(
      {key, fmt::format("{:g} kg/kg is more water than any air on Earth holds. Divide g/kg by 1000",
                        peak)});
}

/// Puts everything that states a value of `field` to the same `test`.
template <class Test>
void doubt_values(const Case::Field& field, const Test& test, const Case& setup, Doubts& doubts) {
  test("initial." + field.name, field.initial, setup, doubts);
  if (field.nudging) {
    test("forcing.nudging." + field.name + ".target", field.nudging->target, setup, doubts);
  }
  if (field.bottom.kind == Case::Boundary::Kind::value) {
    test("bottom." + field.name + ".value", field.bottom.amount, setup, doubts);
  }
  if (field.top.kind == Case::Boundary::Kind::value) {
    test("top." + field.name + ".value", field.top.amount, setup, doubts);
  }
}

void doubt_field(const Case::Field& field, const Case& setup, Doubts& doubts) {
  if (field.nudging) {
    doubt_rate("forcing.nudging." + field.name + ".rate", peak_of(field.nudging->rate, setup),
               doubts);
  }
  if (field.name == "u" || field.name == "v") {
    doubt_values(field, doubt_wind, setup, doubts);
  } else if (field.name == "theta") {
    doubt_values(field, doubt_theta, setup, doubts);
    doubt_gradients(field, 0.2, "K", setup, doubts);
  } else if (field.name == "qt") {
    doubt_values(field, doubt_water, setup, doubts);
    doubt_gradients(field, 1e-4, "kg/kg", setup, doubts);
    if (field.noise >= 0.005) {
      doubts.push_back({"noise.amplitude.qt",
                        fmt::format("{:g} kg/kg is as much as the air holds. Divide g/kg by 1000",
                                    field.noise)});
    }
  }
}

}  // namespace

bool is_outdoors(const Case& setup) {
  if (contains(field_names(setup), "theta")) return setup.grid.height() >= 10;
  // A run in wall units is as tall, but has a viscosity of 1.
  return setup.grid.height() >= 100 && setup.physics.viscosity < 0.01 &&
         (setup.physics.closure != Closure::none ||
          setup.bottom.momentum == Case::Wall::Momentum::rough);
}

std::vector<Doubt> doubts_about(const Case& setup) {
  Doubts doubts = doubts_about_sources(setup);
  if (!is_outdoors(setup)) return doubts;

  const Case::Forcing& forcing = setup.forcing;
  for (const Case::Field& field : setup.fields) doubt_field(field, setup, doubts);
  if (setup.reference.theta) doubt_theta("reference.theta", *setup.reference.theta, setup, doubts);
  doubt_coriolis(setup, doubts);
  doubt_wind("forcing.geostrophic_u", forcing.geostrophic_u, setup, doubts);
  doubt_wind("forcing.geostrophic_v", forcing.geostrophic_v, setup, doubts);
  if (forcing.subsidence) doubt_subsidence(*forcing.subsidence, setup, doubts);
  if (forcing.sponge) doubt_rate("forcing.sponge.rate", forcing.sponge->rate, doubts);
  return doubts;
}

void refuse_the_impossible(const Section& root, const Case& setup) {
  // A far end is the way to ask for a run that --steps or --wall-limit will stop.
  constexpr double month = 30 * 86400;
  constexpr double many_steps = 1e6;
  const Case::Time& time = setup.time;
  const double longest_step = time.step.value_or(time.max_step.value_or(month));
  Case within_reach = setup;
  within_reach.time.end =
      std::min(time.end, time.start + std::min(month, many_steps * longest_step));

  for (const auto& [key, problem, impossible] : doubts_about(within_reach)) {
    if (impossible) root.at(key).fail(problem);
  }
}

}  // namespace slabflow
