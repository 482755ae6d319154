#pragma once

#include <ostream>

#include "tests/support/trial.hpp"

/// Small, lively flows that between them use every option.
namespace slabflow::test {

/// Noisy winds between free-slip walls, on a stretched grid of 13x17x19 cells, 1500 m high.
Settings winds();
/// The same with viscosity, no-slip walls and a bulk velocity.
Settings dns();
/// Dry convection with the closure, a rough floor, a sponge and a tracer.
Settings dry();
/// Anelastic clouds under the fifth-order scheme, with subsidence and a moving frame.
Settings moist();
/// What the others leave out: limited scalars, a rough lid, nudging, forcing that varies in time.
Settings mixed();

struct Sample {
  std::string name;
  Settings settings;
  Precision precision = Precision::float64;
};

inline void PrintTo(const Sample& sample, std::ostream* out) {
  *out << sample.name;
}

/// The four flows above on their own grid, in both precisions.
std::vector<Sample> main_samples();
/// The same on flat, tall and tiny grids.
std::vector<Sample> awkward_samples();

/// An option, and a flow that does not use it.
struct Option {
  std::string name;
  Settings without;
  Settings setting;
};

inline void PrintTo(const Option& option, std::ostream* out) {
  *out << option.name;
}

std::vector<Option> options();

}  // namespace slabflow::test
