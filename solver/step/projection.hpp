#pragma once

#include "kernels/pressure/tridiagonal.hpp"
#include "solver/model/dispatch.hpp"
#include "solver/model/model.hpp"

namespace slabflow {

/// Finds what must be taken off a velocity field: the gradient of a potential, which leaves it
/// free of divergence, and the uniform wind that restores a fixed bulk velocity.
template <class Real>
class Projection {
 public:
  explicit Projection(const Model<Real>& model);

  /// Writes the divergence on some levels, times `source_scale()`, to a field.
  using Source = std::function<void(Levels levels, Real* field)>;

  /// Leaves the potential in the model's `potential()`. The source needs the halos in `exchange`.
  void solve(const Source& source, Exchange& exchange, const Dispatch& dispatch);
  [[nodiscard]] Real source_scale() const;

  void find_bulk_shift(Real* u, const Dispatch& dispatch);
  [[nodiscard]] const Real* bulk_shift() const { return bulk_shift_.data(); }

  [[nodiscard]] std::size_t bytes() const { return tridiagonal_.bytes(); }

 private:
  void solve_in_groups(const Source& source, const Dispatch& dispatch);
  void transform(const Real* field, Levels levels, const Dispatch& dispatch);
  void transform_back(Levels levels, const Dispatch& dispatch);
  [[nodiscard]] Real* spectrum_of(int k) const;
  [[nodiscard]] double transform_bytes(Levels levels) const;

  const Model<Real>& model_;
  Tridiagonal<Real> tridiagonal_;
  LevelReduction reduction_;
  DeviceArray<double> mass_shares_;
  DeviceArray<double> mean_wind_;
  DeviceArray<Real> bulk_shift_;
};

}  // namespace slabflow
