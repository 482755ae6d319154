#pragma once

#include <cstdint>

namespace slabflow {

/// Whether particles are sorted by cell every so often, so that neighbours in memory read alike.
enum class ParticleOrder : std::uint8_t { none, sorted };

/// Whether particles read the velocity fields, or a lattice that is packed for them in each stage.
enum class ParticleSampling : std::uint8_t { direct, packed };

/// No choice changes a path beyond round-off.
struct ParticleOptions {
  ParticleOrder order = ParticleOrder::sorted;
  ParticleSampling sampling = ParticleSampling::direct;

  bool operator==(const ParticleOptions&) const = default;
};

/// A sort costs about two steps' moves, and strain takes many steps to undo it.
inline constexpr int steps_between_sorts = 16;

}  // namespace slabflow
