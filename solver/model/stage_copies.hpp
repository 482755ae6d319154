#pragma once

#include <array>
#include <functional>

#include "solver/model/dispatch.hpp"
#include "solver/model/step_span.hpp"

namespace slabflow {

/// The velocity before its projection.
inline constexpr int raw_copy = 2;

/// Which copies of the fields a stage reads and writes. The velocity goes by way of copy 2, since
/// the projection cannot work in place.
struct StageCopies {
  double weight;
  int stage;  ///< the moment whose forcing its tendencies take
  int velocity_in;
  int scalars_in;
  int velocity_out;
  int scalars_out;
  int next_stage;  ///< the moment that its result belongs to

  [[nodiscard]] bool ends_step() const { return velocity_out == 0; }
};

/// The strong-stability-preserving scheme of Shu and Osher, which stores no tendency.
inline constexpr std::array<StageCopies, 3> stages{{
    {1.0, moment::start, 0, 0, 1, 1, moment::end},
    {1.0 / 4, moment::end, 1, 1, 1, 2, moment::middle},
    {2.0 / 3, moment::middle, 1, 2, 0, 0, moment::after},
}};

/// A limited scalar keeps its bounds only in stages much shorter than those. So in place of the
/// last stage it takes the whole step anew, in the wind of mid-step, by the second-order scheme of
/// `count` stages that preserves strong stability. This is substep n of them.
inline StageCopies limited_substep(int n, int count) {
  const bool last = n + 1 == count;
  const int from = n == 0 ? 0 : 2 - n % 2;
  return {last ? (count - 1.0) / count : 1.0,
          moment::mean,
          1,
          from,
          last ? 0 : 1,
          last ? 0 : 1 + n % 2,
          moment::mean};
}

/// What rides the flow without changing it. Called in each stage, while the velocity that the stage
/// reads is whole, halos included.
using Passenger = std::function<void(const StageCopies& plan, const Dispatch& dispatch)>;

}  // namespace slabflow
