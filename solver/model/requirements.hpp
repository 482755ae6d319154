#pragma once

#include <cstddef>
#include <vector>

#include "solver/case/case.hpp"

/// What a case asks of the kernels, worked out before anything is allocated.
namespace slabflow {

struct Layout;

/// Three copies of each prognostic field, then the eddy viscosity and the pressure.
inline constexpr int copies = 3;
inline int stored_fields(const Case& setup) {
  return copies * static_cast<int>(setup.fields.size()) + 2;
}

/// What a spectrum needs of its own: nothing if it fits between a field's ghost levels.
std::size_t spare_spectrum_words(const Layout& layout);

/// How far the widest stencil reaches.
int halo_of(const Case& setup);

/// For the tendency and viscosity kernels.
unsigned features_of(const Case& setup);

bool has_limiter(const Case& setup);

/// Whether a wall holds the wind or a scalar to a value by diffusion.
bool has_holding_wall(const Case& setup);

/// The fields below this number are advanced by the tendency kernel, the rest by the tracer kernel.
int fused_fields(const Case& setup);

/// The features of the advection that a field gets.
unsigned scheme_of(const Case& setup, int field);

/// The fields from this number on are amounts of something: water and the tracers.
int first_amount(const Case& setup);
bool is_water(const Case& setup, int field);

/// How many short steps a limited scalar takes in one step of the flow. Each has the step's length
/// over one less than this.
int limited_substeps(const Case& setup);

/// What is taken off each field's values before they are stored: the frame's velocity, and for
/// theta a round number near its values, so that single precision keeps its digits.
std::vector<double> offsets_of(const Case& setup);

}  // namespace slabflow
