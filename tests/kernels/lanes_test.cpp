#include "mesh/lanes.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "kernels/physics/thermodynamics.hpp"

namespace slabflow {
namespace {

template <class Real>
class InLanes : public testing::Test {};

using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(InLanes, Precisions);

TYPED_TEST(InLanes, ValuesMoveOnByOne) {
  using Wide = Lanes<TypeParam>;
  const Wide moved = (Wide::numbered() + Wide::count).after(Wide::numbered());
  for (int lane = 0; lane < Wide::count; ++lane) EXPECT_EQ(moved[lane], lane + Wide::count - 1);
}

TYPED_TEST(InLanes, AllNeedsEveryLane) {
  using Wide = Lanes<TypeParam>;
  EXPECT_TRUE(all(Wide::numbered() < Wide::count));
  for (int lane = 0; lane < Wide::count; ++lane) {
    EXPECT_FALSE(all(fabs(Wide::numbered() - lane) > 0)) << lane;
  }
}

TYPED_TEST(InLanes, APartialStoreLeavesTheRest) {
  using Wide = Lanes<TypeParam>;
  for (int count = 1; count < Wide::count; ++count) {
    std::array<TypeParam, Wide::count> memory{};
    (Wide::numbered() + 1).store_first(count, memory.data());
    for (int n = 0; n < Wide::count; ++n) EXPECT_EQ(memory[n], n < count ? n + 1 : 0);
  }
}

TYPED_TEST(InLanes, ACloudLeavesItsClearNeighboursClear) {
  using Real = TypeParam;
  using Wide = Lanes<Real>;
  Air<Real> air{Real(0.0327), 300, Real(0.97), Real(9e4), Real(2560), 0, 0};
  draw_clear_line(air, Real(0));
  const Real tolerance = 100 * std::numeric_limits<Real>::epsilon();
  std::mt19937 random(1);
  std::uniform_real_distribution<Real> unit(0, 1);
  int clouds = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::array<Real, Wide::count> theta{};
    std::array<Real, Wide::count> water{};
    for (Real& value : theta) value = 4 * unit(random) - 2;
    for (Real& value : water) value = Real(unit(random) < Real(0.1) ? 0.02 : 0.012) * unit(random);
    const Wide thetas = Wide::load(theta.data());
    const Wide waters = Wide::load(water.data());
    const Wide cloud = condense(air, thetas, waters).water;
    const BuoyancyResponse<Wide> response = moist_response(air, thetas, waters);
    for (int lane = 0; lane < Wide::count; ++lane) {
      const Real alone = condense(air, theta[lane], water[lane]).water;
      const BuoyancyResponse<Real> wanted = moist_response(air, theta[lane], water[lane]);
      clouds += alone > 0 ? 1 : 0;
      ASSERT_EQ(cloud[lane] > 0, alone > 0);
      ASSERT_NEAR(cloud[lane], alone, tolerance * water[lane]);
      ASSERT_NEAR(response.to_heat[lane] / wanted.to_heat, 1, tolerance);
      ASSERT_NEAR(response.to_water[lane] / wanted.to_water, 1, tolerance);
    }
  }
  EXPECT_GT(clouds, 50);
}

}  // namespace
}  // namespace slabflow
