#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "kernels/launch/options.hpp"
#include "kernels/particles/options.hpp"
#include "solver/case/case.hpp"

/// The values of command-line flags, from text and back. A parser ignores blanks around its text,
/// and otherwise throws an InputError that names the flag and says what it takes.
namespace slabflow {

using Cells = std::array<int, 3>;

Strategy parse_strategy(std::string_view text);
Launch parse_launch(std::string_view text);
Remainder parse_remainder(std::string_view text);
ParticleOrder parse_particle_order(std::string_view text);
ParticleSampling parse_particle_sampling(std::string_view text);
Precision parse_precision(std::string_view text);  ///< "single" or "double"
Block parse_block(std::string_view text);          ///< "32x8"; "256" means "256x1"
Cells parse_grid(std::string_view text);           ///< "128x128x64"

/// A decimal whole number from `least` to `most`, given to `flag` (such as "--coarsen").
std::int64_t parse_count(std::string_view flag, std::string_view text, std::int64_t least = 1,
                         std::int64_t most = INT32_MAX);

/// A finite number above zero.
double parse_seconds(std::string_view flag, std::string_view text);

std::string flag_text(Strategy strategy);
std::string flag_text(Launch launch);
std::string flag_text(Remainder remainder);
std::string flag_text(ParticleOrder order);
std::string flag_text(ParticleSampling sampling);
std::string flag_text(Precision precision);
std::string flag_text(Block block);
std::string flag_text(const Cells& cells);

}  // namespace slabflow
