// Pointwise physics, evaluated on the host.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "kernels/level/metrics.hpp"
#include "kernels/physics/similarity.hpp"
#include "kernels/physics/thermodynamics.hpp"

namespace slabflow {
namespace {

double saturated(double temperature, double pressure) {
  temperature = std::max(temperature, coldest_air);
  const double vapour = 611.2 * std::exp(17.67 * (temperature - 273.15) / (temperature - 29.65));
  const double ratio = constants::dry_gas / constants::vapour_gas;
  return vapour >= pressure ? 1 : ratio * vapour / (pressure - (1 - ratio) * vapour);
}

double cloud_water_by_bisection(double cold, double total, double pressure) {
  double low = 0;
  double high = total;
  for (int n = 0; n < 60; ++n) {
    const double water = (low + high) / 2;
    (total - water > saturated(cold + condensation_heating * water, pressure) ? low : high) = water;
  }
  return low;
}

/// Air whose temperature without cloud is `cold` where the stored theta is 0.
template <class Real>
Air<Real> air_of(double cold, double pressure) {
  const double exner = std::pow(pressure / 1e5, constants::dry_gas / constants::heat_capacity);
  Air<Real> air{Real(9.81 / 300),
                Real(cold / exner),
                Real(exner),
                Real(pressure),
                Real(condensation_heating / exner),
                0,
                0};
  draw_clear_line(air, Real(0));
  return air;
}

TEST(Saturation, HasAnExponentialAsGoodAsItsCommentSays) {
  for (int n = -1799; n < 800; ++n) {
    ASSERT_NEAR(bounded_exp(n / 100.0) / std::exp(n / 100.0), 1, 1e-9) << n;
  }
}

TEST(Saturation, AdjustmentMatchesBisectionInRealClouds) {
  for (int cold = 230; cold <= 310; cold += 5) {
    for (const double pressure : {3e4, 5e4, 7e4, 9e4, 1.05e5}) {
      for (const double excess : {-1e-4, 1e-7, 1e-5, 1e-3, 3e-3, 6e-3}) {
        const double total = std::max(saturated(cold, pressure) + excess, 0.0);
        const double wanted = cloud_water_by_bisection(cold, total, pressure);
        SCOPED_TRACE(testing::Message() << cold << " K, " << pressure << " Pa, " << excess);
        EXPECT_NEAR(condense(air_of<double>(cold, pressure), 0.0, total).water, wanted, 1e-10);
        EXPECT_NEAR(condense(air_of<float>(cold, pressure), 0.0F, static_cast<float>(total)).water,
                    wanted, 2e-7);
      }
    }
  }
}

TEST(Saturation, AdjustmentConvergesForAnyAirThatACaseMayHave) {
  for (int cold = 100; cold <= 700; cold += 7) {
    for (const double pressure : {1e2, 5e3, 2e4, 6e4, 1e5, 1e6}) {
      for (const float total : {-1e-3F, 0.0F, 1e-9F, 1e-4F, 0.01F, 0.03F, 0.05F, 0.1F, 0.2F}) {
        SCOPED_TRACE(testing::Message() << cold << " K, " << pressure << " Pa, " << total);
        const double wanted = cloud_water_by_bisection(cold, std::max(total, 0.0F), pressure);
        const Air<float> air = air_of<float>(cold, pressure);
        const float water = condense(air, 0.0F, total).water;
        ASSERT_TRUE(water >= 0 && water <= std::max(total, 0.0F));
        ASSERT_TRUE(std::isfinite(moist_response(air, 0.0F, total)(1, 1)));
        ASSERT_NEAR(water, wanted, 3e-7);
        ASSERT_NEAR(condense(air_of<double>(cold, pressure), 0.0, double{total}).water, wanted,
                    1e-9);
      }
    }
  }
}

template <class Real>
void check_clear_line() {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int n = 0; n < 100'000; ++n) {
    const Air<Real> air = air_of<Real>(between(100, 400), std::pow(10, between(2, 6)));
    const auto theta = static_cast<Real>(between(-1, 1) * std::pow(10, between(-3, 2.5)));
    const Real cold = (air.theta_offset + theta) * air.exner;
    const Real just_saturated = saturation(cold, air.pressure).humidity;
    if (just_saturated > Real(0.99)) continue;  // no air is all water
    ASSERT_FALSE(is_surely_clear(air, theta, just_saturated)) << cold << " K, " << air.pressure;
  }
  const Air<Real> air = air_of<Real>(290, 9e4);
  for (const int warmer : {-2, 0, 2}) {
    const auto damp = static_cast<Real>(0.98 * saturated(290 + warmer * air.exner, 9e4));
    EXPECT_TRUE(is_surely_clear(air, Real(warmer), damp));
  }
}

TEST(Saturation, TheClearLineHidesNoCloudAndSparesMostAir) {
  check_clear_line<float>();
  check_clear_line<double>();
}

TEST(Saturation, TheBuoyancyResponseIsTheDerivativeOfBuoyancy) {
  const Air<double> air = air_of<double>(288, 9e4);
  const auto buoyancy = [&](double theta, double total) {
    return air.buoyancy_per_unit *
           virtual_theta(air, theta, total, condense(air, theta, total).water);
  };
  for (const double total : {0.008, 0.0125, 0.015}) {
    const BuoyancyResponse<double> found = moist_response(air, 0.0, total);
    EXPECT_NEAR((buoyancy(0.01, total) - buoyancy(-0.01, total)) / 0.02 / found.to_heat, 1, 1e-3);
    EXPECT_NEAR((buoyancy(0, total + 1e-6) - buoyancy(0, total - 1e-6)) / 2e-6 / found.to_water, 1,
                1e-3);
  }
}

TEST(SimilarityTable, GivesBackTheStateOfAnyStability) {
  for (const Known known : {Known::wind_and_value, Known::wind_and_flux, Known::friction_and_value,
                            Known::friction_and_flux}) {
    for (const double height_over_roughness : {10.0, 300.0, 1e5}) {
      const SurfaceLayer layer{known, height_over_roughness, 4.8, 7.8};
      const auto rows = SimilarityTable<float>::tabulate(layer);
      const SimilarityTable<float> table{rows.data()};
      // A given flux has no solution in light winds, and the table is coarse just short of that.
      const double most_stable = known == Known::wind_and_flux ? 0.15 : 1;
      for (int n = -60; n <= 30; ++n) {
        for (const double zeta :
             {-std::pow(10, n / 10.0), std::min(std::pow(10, n / 10.0), most_stable)}) {
          const Similarity<double> wanted = layer.at(zeta);
          const Similarity<float> found = table(static_cast<float>(layer.stability_number(zeta)));
          SCOPED_TRACE(testing::Message() << static_cast<int>(known) << ", z/z0 "
                                          << height_over_roughness << ", z/L " << zeta);
          ASSERT_NEAR(found.momentum / wanted.momentum, 1, 1e-3);
          ASSERT_NEAR(found.heat / wanted.heat, 1, 1e-3);
          ASSERT_NEAR(found.phi_m / wanted.phi_m, 1, 2e-3);
          ASSERT_NEAR(found.phi_h / wanted.phi_h, 1, 2e-3);
        }
      }
      for (const float extreme : {-INFINITY, -1e30F, 1e30F, INFINITY, NAN}) {
        const Similarity<float> found = table(extreme);
        EXPECT_TRUE(found.momentum > 0 && found.heat > 0 &&
                    std::isfinite(found.momentum + found.heat));
      }
    }
  }
}

TEST(UpwindWeights, RebuildPolynomialsUpToTheirOrder) {
  for (const auto& [room, order] : {std::pair{1, 2}, std::pair{2, 3}, std::pair{3, 5}}) {
    const auto weights = UpwindWeights<double>::with_room_for(room);
    for (int power = 0; power <= order; ++power) {
      // The mean of x^power over the cell that starts at `left`; the face lies at 0.
      const auto mean = [&](int left) {
        return (std::pow(left + 1, power + 1) - std::pow(left, power + 1)) / (power + 1);
      };
      double value = 0;
      for (int n = 0; n < 3; ++n) {
        value += weights.centred[n] * (mean(n) + mean(-1 - n)) -
                 (n < 2 ? weights.dissipative[n] : weights.centred[2]) * (mean(n) - mean(-1 - n));
      }
      EXPECT_EQ(std::abs(value / 60 - (power == 0 ? 1 : 0)) < 1e-13, power < order)
          << room << power;
    }
  }
}

}  // namespace
}  // namespace slabflow
