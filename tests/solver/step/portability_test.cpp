// Compares one build, device or rank count with another. One run of this program saves its results
// in the folder SLABFLOW_SAVE_RESULTS, and the other checks its own against SLABFLOW_CHECK_RESULTS.
#include <cstdlib>

#include "mesh/ranks.hpp"
#include "solver/model/requirements.hpp"
#include "tests/support/results.hpp"
#include "tests/support/samples.hpp"

namespace slabflow::test {
namespace {

class Portability : public testing::TestWithParam<Sample> {};

TEST_P(Portability, RepeatsBitForBitAndAgreesWithTheSavedRun) {
  const auto& [name, settings, precision] = GetParam();
  const Case setup = case_of(settings);
  if (ranks::count() > 1 && setup.grid.nz / ranks::count() < std::max(halo_of(setup), 2)) {
    GTEST_SKIP() << "too few levels";
  }
  const auto run = [&] {
    return everything_of(Trial(GetParam().settings, {GetParam().precision, {}}).take_steps(3));
  };
  const Results results = run();
  EXPECT_TRUE(identical(run(), results));

  if (const char* folder = std::getenv("SLABFLOW_SAVE_RESULTS"); folder && ranks::rank() == 0) {
    save(results, std::filesystem::path(folder) / name);
  }
  if (const char* folder = std::getenv("SLABFLOW_CHECK_RESULTS")) {
    EXPECT_TRUE(agree(results, load(std::filesystem::path(folder) / name), precision));
  }
}

std::vector<Sample> option_samples() {
  std::vector<Sample> samples{{"plain", winds()}};
  for (const Option& option : options()) {
    samples.push_back({option.name, option.without + option.setting});
  }
  return samples;
}

const testing::PrintToStringParamName by_name;
INSTANTIATE_TEST_SUITE_P(Main, Portability, testing::ValuesIn(main_samples()), by_name);
INSTANTIATE_TEST_SUITE_P(Awkward, Portability, testing::ValuesIn(awkward_samples()), by_name);
INSTANTIATE_TEST_SUITE_P(Options, Portability, testing::ValuesIn(option_samples()), by_name);

ranks::Traffic traffic_of_a_step(int levels) {
  Trial trial(mixed() + cells(8, 6, levels));
  const ranks::Traffic before = ranks::traffic();
  trial.take_steps(1);
  const ranks::Traffic after = ranks::traffic();
  return {after.bytes - before.bytes, after.messages - before.messages,
          after.collectives - before.collectives};
}

TEST(Traffic, DoesNotGrowWithTheLevels) {
  const ranks::Traffic shallow = traffic_of_a_step(17);
  const ranks::Traffic deep = traffic_of_a_step(170);
  EXPECT_EQ(shallow.bytes > 0, ranks::count() > 1);
  EXPECT_EQ(deep.bytes, shallow.bytes);
  EXPECT_EQ(deep.messages, shallow.messages);
  EXPECT_EQ(deep.collectives, shallow.collectives);
}

}  // namespace
}  // namespace slabflow::test
