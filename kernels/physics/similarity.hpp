#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "kernels/physics/arithmetic.hpp"

/// Monin-Obukhov similarity. The first level's height and the roughness are fixed, so the whole
/// surface layer is a function of one number that needs no iteration to find. The host solves for
/// z / L once and tabulates the result; kernels interpolate.
namespace slabflow {

/// What is known at the wall, and so which number stands for the stability. With z the height,
/// U the wind, db the buoyancy of the air less the wall's and B the buoyancy flux from the wall:
enum class Known : std::uint8_t {
  wind_and_value,      ///< z db / U^2
  wind_and_flux,       ///< -z B / (kappa^2 U^3)
  friction_and_value,  ///< kappa^2 z db / u*^2
  friction_and_flux,   ///< -kappa z B / u*^3
};

template <class Real>
struct Similarity {
  Real momentum;  ///< u* / U
  Real heat;      ///< flux / (u* times the difference from the wall)
  Real phi_m;
  Real phi_h;
  Real gusts = 1;  ///< U, which counts the gusts of convection, over the resolved wind
};

struct SurfaceLayer {
  Known known = Known::wind_and_flux;
  double height_over_roughness = 0;
  double stable_momentum = 0;
  double stable_heat = 0;
  double eddy_depth_over_height = 0;  ///< of the convection that the grid does not resolve

  /// Businger-Dyer functions at z / L = zeta.
  [[nodiscard]] Similarity<double> at(double zeta) const;
  [[nodiscard]] double stability_number(double zeta) const;

  /// The state at a number made from the resolved wind. Where that wind is too weak to carry a
  /// stable flux, the most stable state that it can.
  [[nodiscard]] Similarity<double> solve(double number) const;

  /// As -z / L. `free_convection` gives it for a wall whose wind is known.
  double most_unstable = 1e7;
};

/// The -z / L at which a warm wall gives off least heat. Past it, the similarity functions would
/// have the flux grow without bound as the wind dies.
double free_convection(const SurfaceLayer& layer);

/// Nodes are even in log(1 + |number| / scale) on both sides of neutral, which is a node.
template <class Real>
struct SimilarityTable {
  static constexpr int side = 1024;
  static constexpr double scale = 1e-5;
  static constexpr double nodes_per_e_fold = 36;

  const Similarity<Real>* rows = nullptr;

  static std::vector<Similarity<Real>> tabulate(const SurfaceLayer& layer) {
    std::vector<Similarity<Real>> table;
    for (int node = -side; node <= side; ++node) {
      const double number =
          std::copysign(scale * std::expm1(std::abs(node) / nodes_per_e_fold), node);
      const auto row = layer.solve(number);
      table.push_back(
          {Real(row.momentum), Real(row.heat), Real(row.phi_m), Real(row.phi_h), Real(row.gusts)});
    }
    return table;
  }

  SLABFLOW_INLINE Similarity<Real> operator()(Real number) const {
    const Real distance =
        Real(nodes_per_e_fold) * std::log(1 + std::fabs(number) * Real(1 / scale));
    const Real position = std::copysign(smaller(distance, Real(side - 1)), number);
    const Real node = std::floor(position);
    const Similarity<Real>& low = rows[side + static_cast<int>(node)];
    const Similarity<Real>& high = rows[side + static_cast<int>(node) + 1];
    const auto between = [share = position - node](Real a, Real b) { return a + share * (b - a); };
    return {between(low.momentum, high.momentum), between(low.heat, high.heat),
            between(low.phi_m, high.phi_m), between(low.phi_h, high.phi_h),
            between(low.gusts, high.gusts)};
  }
};

}  // namespace slabflow
