#pragma once

#include <array>

#include "kernels/physics/wall.hpp"
#include "solver/case/case.hpp"

namespace slabflow {

/// Owns the memory behind a case's floor (side 0) and lid (side 1).
template <class Real>
class Boundaries {
 public:
  Boundaries(const Case& setup, const Layout& layout);

  /// Without what varies in time.
  [[nodiscard]] const Wall<Real>& wall(int side) const { return walls_[side]; }

  /// Whether anything can cross it.
  [[nodiscard]] bool has_fluxes(int side) const { return has_fluxes_[side]; }
  [[nodiscard]] bool is_rough(int side) const { return walls_[side].is_rough(); }

 private:
  FieldSet<Real> planes_;
  std::array<DeviceArray<WallCondition>, 2> conditions_;
  std::array<DeviceArray<Similarity<Real>>, 2> similarity_;
  std::array<Wall<Real>, 2> walls_;
  std::array<bool, 2> has_fluxes_{};
};

}  // namespace slabflow
