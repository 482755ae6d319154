#pragma once

#include <array>
#include <functional>

#include "solver/model/dispatch.hpp"

namespace slabflow {

/// Which copies of the fields a stage reads and writes. The velocity goes by way of copy 2, since
/// the projection cannot work in place.
struct StagePlan {
  double weight;
  int stage;  ///< whose time its tendencies take
  int velocity_in;
  int scalars_in;
  int velocity_out;
  int scalars_out;
  int next_stage;  ///< whose time its result has
};

/// The strong-stability-preserving scheme of Shu and Osher, which stores no tendency.
inline constexpr std::array<StagePlan, 3> stages{{
    {1.0, 0, 0, 0, 1, 1, 1},
    {1.0 / 4, 1, 1, 1, 1, 2, 2},
    {2.0 / 3, 2, 1, 2, 0, 0, 1},
}};

/// What rides the flow without changing it. Called in each stage, while the velocity that the stage
/// reads is whole, halos included.
using Passenger = std::function<void(const StagePlan& plan, const Dispatch& dispatch)>;

}  // namespace slabflow
