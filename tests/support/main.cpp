#include <gmock/gmock.h>

#include <cstdlib>

#include "mesh/machine.hpp"
#include "mesh/ranks.hpp"

int main(int argc, char** argv) {
  const slabflow::ranks::Session ranks;
  testing::InitGoogleMock(&argc, argv);
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  // Every rank checks the same joined values, so one report is enough.
  if (slabflow::ranks::rank() > 0) GTEST_FLAG_SET(brief, true);
  // The grids are too small to gain from threads.
  const slabflow::machine::Session machine(std::getenv("OMP_NUM_THREADS") != nullptr ? 0 : 1);
  return RUN_ALL_TESTS();
}
