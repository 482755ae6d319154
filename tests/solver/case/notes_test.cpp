#include "solver/case/notes.hpp"

#include <gmock/gmock.h>

#include "solver/case/reader.hpp"
#include "tests/solver/case/samples.hpp"

namespace slabflow {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

Names notes_with(const std::string& name, const Names& set, bool from_checkpoint = false) {
  return notes_on(read_case(name, {set, {}}).setup, from_checkpoint);
}

TEST(Notes, SpareTheCannedCases) {
  for (const auto& [name, title] : canned_cases()) {
    EXPECT_THAT(notes_with(name, {}), IsEmpty()) << name;
    EXPECT_THAT(notes_with(name, {"grid.cells=[8,8,8]"}), IsEmpty()) << name;
  }
}

TEST(Notes, TellThatNoEddiesWillForm) {
  const auto no_eddies = ElementsAre(StartsWith("noise.amplitude: no noise"));
  for (const char* name : {"drycbl", "gabls1", "bomex", "rayleigh-benard"}) {
    EXPECT_THAT(notes_with(name, {"noise=unset"}), no_eddies) << name;
  }
  EXPECT_THAT(notes_with("drycbl", {"noise.below=1"}), no_eddies);
  EXPECT_THAT(
      notes_with("drycbl", {"physics.tracers=['dye']", "initial.dye=x", "noise.amplitude={dye=1}"}),
      no_eddies);

  EXPECT_THAT(notes_with("drycbl", {"noise=unset", "initial.theta=300+sin(x)"}), IsEmpty());
  EXPECT_THAT(notes_with("drycbl", {"noise=unset", "grid.cells=[1,1,64]"}), IsEmpty());
  EXPECT_THAT(notes_with("drycbl", {"noise=unset", "bottom.theta.flux=0"}), IsEmpty());
  EXPECT_THAT(notes_with("drycbl", {"noise=unset"}, true), IsEmpty());
}

TEST(Notes, TellThatNothingDissipates) {
  const auto piles_up = ElementsAre(StartsWith("physics.closure: nothing dissipates"));
  EXPECT_THAT(notes_with("taylor-green", {"physics.viscosity=0"}), piles_up);
  EXPECT_THAT(notes_with("drycbl", {"physics.closure=none"}), piles_up);  // with air's viscosity
  EXPECT_THAT(notes_with("drycbl", {"physics.closure=none", "physics.viscosity=5"}), IsEmpty());
  EXPECT_THAT(notes_with("bomex", {"physics.closure=none"}), IsEmpty());  // upwind5 does
}

}  // namespace
}  // namespace slabflow
