#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>

#include "solver/step/simulation.hpp"

namespace slabflow {

/// A simulation with a clock of its own, whose costs and faults a test dictates.
class ScriptedSimulation : public Simulation {
 public:
  using Cell = std::array<int, 3>;

  static constexpr double capture_seconds = 5;
  static constexpr double table_seconds = 3e-6;

  /// Of a step, given how many steps were ever taken.
  std::function<double(const LaunchOptions&, int)> cost = [](const auto&, int) { return 1e-3; };
  /// What a step adds to v by mistake.
  std::function<double(const LaunchOptions&, Cell)> fault = [](const auto&, Cell) { return 0.0; };
  /// The same for a call of the tracer kernel.
  std::function<double(const TracerOptions&)> tracer_fault = [](const auto&) { return 0.0; };

  double clock = 0;
  double latest_time = 0;
  std::size_t largest_request = 0;

  explicit ScriptedSimulation(const Case& setup) : levels_{0, setup.grid.nz} {}

  [[nodiscard]] Levels levels() const override { return levels_; }
  [[nodiscard]] double time() const override { return time_; }
  Particles* particles() override { return nullptr; }
  /// Differs between strategies by far more than round-off, as no real limit would.
  [[nodiscard]] double step_limit() const override {
    return 0.01 * (1 + 0.01 * static_cast<int>(options_.strategy));
  }

  void advance(double /*step*/, double arrival) override {
    if (options_.launch == Launch::persistent) throw std::logic_error("a persistent step");
    clock += cost(options_, steps_++) + (++steps_with_options_ == 2 ? capture_seconds : 0);
    time_ = arrival;
    latest_time = std::max(latest_time, time_);
  }

  output::Array field(const FieldRequest& request) override {
    const auto values = std::make_shared<std::vector<double>>();
    const auto& [x, y, z] = request.region;
    for (int k = z.begin; k < z.end; ++k) {
      for (int j = y.begin; j < y.end; ++j) {
        for (int i = x.begin; i < x.end; ++i) {
          const double error = request.name == "v" ? fault(options_, {i, j, k}) + tracer_error_ : 0;
          values->push_back(1 + time_ + error);
        }
      }
    }
    largest_request = std::max(largest_request, values->size());
    return {
        request.name, "1", output::Number::float64, 1, values->size(), {values, values->data()}};
  }

  void reset() override { time_ = tracer_error_ = 0; }
  [[nodiscard]] LaunchOptions launch_options() const override { return options_; }
  void set_launch_options(const LaunchOptions& options) override {
    options_ = options;
    if (options_.block == Block{}) options_.block = {64, 4};
    options_.coarsen = std::max(options_.coarsen, 1);
    options_.climb = std::max(options_.climb, 1);
    steps_with_options_ = 0;
  }

  double time_of(const std::function<void()>& work) override {
    const double start = clock;
    work();
    return clock - start;
  }

  /// All but a fixed part of a step is the tendency's.
  std::vector<KernelProfile> profile_step(double step) override {
    const double seconds = cost(options_, steps_);
    advance(step, time_ + step);
    const int registers = options_.strategy == Strategy::recompute ? 128 : 64;
    return {{"tendency", 3, seconds - 1e-4, 9e5, registers, 0, 32.0 / registers},
            {"tracers", 3, 1e-4, 1e5, 32, 0, 1}};
  }

  KernelProfile profile_kernel(const std::string& name, int repeats, double /*step*/,
                               const TracerOptions& tracer_options) override {
    if (repeats < 2 || repeats % 2 != 0) throw std::logic_error("repeats must come in pairs");
    if (name == "tracers") tracer_error_ += tracer_fault(tracer_options);
    return {name, 1, name == "level_table" ? table_seconds : cost(options_, steps_), 1e5};
  }

  [[nodiscard]] double state_offset(const std::string& /*name*/) const override { return 0; }

  // A comparison needs none of these.
  output::Record statistics() override { unused(); }
  [[nodiscard]] std::vector<std::string> state_names() const override { unused(); }
  output::Array state_on(const std::string& /*name*/, Levels /*some*/) override { unused(); }
  void set_state(const output::Array& /*values*/, double /*offset*/) override { unused(); }
  void resume(double /*time*/, double /*step_limit*/) override { unused(); }
  void restart(double /*time*/) override { unused(); }
  [[nodiscard]] std::size_t allocated_bytes() const override { unused(); }

 private:
  [[noreturn]] static void unused() { throw std::logic_error("not scripted"); }

  Levels levels_;
  LaunchOptions options_;
  double time_ = 0;
  double tracer_error_ = 0;
  int steps_ = 0;
  int steps_with_options_ = 0;
};

}  // namespace slabflow
