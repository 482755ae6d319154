#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/particles/locator.hpp"
#include "solver/model/model.hpp"

namespace slabflow {

/// Layer k begins at this height, or at the lid for k = nz. Layer 0 is empty, unless it is the only
/// one.
inline double layer_bottom(const Grid& grid, int k) {
  if (k == grid.nz) return grid.height();
  return k <= 1 ? 0 : grid.z_centre(k - 1);
}

/// The tables through which a height finds its layer in constant time.
template <class Real>
class Layers {
 public:
  explicit Layers(const Model<Real>& model) {
    const Grid& grid = model.setup.grid;
    const int lowest = std::min(1, grid.nz - 1);
    std::vector<Layer<Real>> layers(grid.nz, only_layer());
    double thinnest = grid.height();
    for (int k = 1; k < grid.nz; ++k) {
      layers[k] = layer(model, k);
      thinnest = std::min<double>(thinnest, layers[k].thickness);
    }

    // Few bins then hold the top of a layer, where the search takes a second look.
    const double wanted_bits = std::ceil(std::log2(8 * grid.height() / thinnest));
    const auto bits = static_cast<int>(std::min(wanted_bits, 18.0));
    const int shift = place_bits<Real> - bits;
    std::vector<int> bins(std::size_t{1} << bits);
    int k = lowest;
    for (Place<Real> bin = 0; bin < bins.size(); ++bin) {
      while (bin << shift > layers[k].last) ++k;
      bins[bin] = k;
    }

    layers_ = to_device("particle layers", layers);
    bins_ = to_device("particle layer bins", bins);
    locator_ = {PeriodicAxis<Real>::of(grid.nx),
                PeriodicAxis<Real>::of(grid.ny),
                layers_.data(),
                bins_.data(),
                shift,
                model.layout.levels};
  }

  [[nodiscard]] const Locator<Real>& locator() const { return locator_; }

 private:
  /// A grid of one level: every height is at the upper centre.
  static Layer<Real> only_layer() { return {0, last_place<Real>, 1, 0, 0, 0, 1, 1}; }

  static Layer<Real> layer(const Model<Real>& model, int k) {
    const Grid& grid = model.setup.grid;
    const auto first_place = [&](int n) {
      return place_at<Real>(layer_bottom(grid, n) / grid.height());
    };
    const double thickness = grid.z_centre(k) - grid.z_centre(k - 1);
    return {first_place(k),
            k + 1 == grid.nz ? last_place<Real> : std::max(first_place(k + 1), Place<Real>{1}) - 1,
            Real((layer_bottom(grid, k) - grid.z_centre(k - 1)) / thickness),
            Real(grid.height() / places_per_lap<Real> / thickness),
            Real(grid.dz(k - 1) / 2 / thickness),
            Real(thickness),
            Real(model.density(k - 1) / model.face_density[k]),
            Real(model.density(k) / model.face_density[k])};
  }

  DeviceArray<Layer<Real>> layers_;
  DeviceArray<int> bins_;
  Locator<Real> locator_;
};

}  // namespace slabflow
