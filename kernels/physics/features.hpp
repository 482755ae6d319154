#pragma once

#include "mesh/device.hpp"
#include "mesh/layout.hpp"

/// Which terms a kernel includes. The physics asks `has(...)` and need not know whether the answer
/// was fixed when the kernel was compiled.
namespace slabflow {

namespace feature {
inline constexpr unsigned upwind = 1;
inline constexpr unsigned limiter = 2;
inline constexpr unsigned closure = 4;
inline constexpr unsigned buoyancy = 8;
inline constexpr unsigned moisture = 16;
inline constexpr unsigned fused_scalars = 32;   ///< the tendency kernel advances heat and water
inline constexpr unsigned floor = 64;           ///< advection keeps a scalar near or above a value
inline constexpr unsigned no_subsidence = 128;  ///< a kernel that knows this leaves the term out
}  // namespace feature

template <unsigned Set>
struct Fixed {
  [[nodiscard]] SLABFLOW_INLINE static constexpr bool has(unsigned wanted) {
    return (Set & wanted) == wanted;
  }

  static constexpr bool may_have(unsigned wanted) { return has(wanted); }
};

/// Branches that a whole block takes alike: nearly free on a GPU, but a CPU cannot vectorise them.
/// Features outside `Possible` cost no code.
template <unsigned Possible>
struct Flexible {
  unsigned set = 0;

  [[nodiscard]] SLABFLOW_INLINE constexpr bool has(unsigned wanted) const {
    return (set & Possible & wanted) == wanted;
  }

  static constexpr bool may_have(unsigned wanted) { return (Possible & wanted) == wanted; }
};

/// How many cells away the advection scheme reads.
template <class Features>
SLABFLOW_INLINE constexpr int reach_of(const Features& features) {
  return features.has(feature::upwind) || features.has(feature::limiter) ? max_halo : 1;
}

/// The sets for which a kernel is compiled.
template <unsigned... Sets>
struct Compiled {
  /// Calls `run` with the set that equals `wanted`, and says whether there was one.
  template <class Run>
  static bool pick(unsigned wanted, const Run& run) {
    return ((wanted == Sets && (run(Fixed<Sets>{}), true)) || ...);
  }
};

}  // namespace slabflow
