#pragma once

#include <span>
#include <vector>

#include "kernels/stage/backfill.hpp"
#include "mesh/exchange.hpp"
#include "solver/model/dispatch.hpp"
#include "solver/model/model.hpp"
#include "solver/step/floors.hpp"

namespace slabflow {

/// Keeps water and the tracers at or above their floors. A step that leaves them there pays for one
/// look at each; after any other, the cells that fell short borrow from their neighbours.
template <class Real>
class FloorKeeper {
 public:
  explicit FloorKeeper(const Model<Real>& model);

  /// Chooses the floors for the step that `values` were written for, and adds them to those.
  void choose(std::span<double> values);

  /// Queues a look at the state.
  void survey(const Dispatch& dispatch);

  [[nodiscard]] int count() const { return static_cast<int>(amounts_.size()); }

  /// [amount][level], for this rank's levels, in device memory.
  [[nodiscard]] const double* surveyed() const { return surveyed_.data(); }

  /// Takes the same, over all ranks.
  void note(std::span<const double> standings);

  /// Lifts what is below its floor, and says whether anything was. It needs the scalars' halos, and
  /// leaves them stale. Collective.
  bool lift(const Slab<TracerLevel<Real>>& slab);

 private:
  struct Amount {
    int field = 0;
    double background = 0;
    double standing = standing::negative;
    double floor = no_floor;
    Drains drains{};
  };

  /// The mass that each level lacks and has to spare, relative to the floor.
  struct Tally {
    std::vector<double> lack;
    std::vector<double> spare;
  };

  void lift(const Amount& amount, const Slab<TracerLevel<Real>>& slab);
  Tally tally(const BackfillArguments<Real>& arguments);
  void levy(const BackfillArguments<Real>& arguments, const std::vector<Levy<Real>>& levies,
            const Slab<TracerLevel<Real>>& slab);
  void complete_halo(Real* field);

  const Model<Real>& model_;
  std::vector<Amount> amounts_;
  DeviceArray<Real> backgrounds_;  ///< by field
  DeviceArray<Real> per_mass_;
  DeviceArray<double> surveyed_;  ///< [amount][level]
  DeviceArray<Levy<Real>> levies_;
  LevelReduction surveyor_;
  LevelReduction tallier_;
  Exchange exchange_;
};

}  // namespace slabflow
