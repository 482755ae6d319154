#include "solver/case/notes.hpp"

#include <gmock/gmock.h>

#include "solver/case/reader.hpp"
#include "tests/solver/case/samples.hpp"

namespace slabflow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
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
  // Its lid has a gradient, which is idle now but only repeats the initial slope.
  EXPECT_THAT(notes_with("drycbl", {"physics.closure=none", "physics.viscosity=0"}), piles_up);
  EXPECT_THAT(notes_with("drycbl", {"physics.closure=none"}), piles_up);  // with air's viscosity
  EXPECT_THAT(notes_with("drycbl", {"physics.closure=none", "physics.viscosity=5"}), IsEmpty());
  EXPECT_THAT(notes_with("bomex", {"physics.closure=none"}), IsEmpty());  // upwind5 does
}

TEST(Notes, TellOfTimesInOtherUnits) {
  const auto on_flux = [](const std::string& flux) {
    return notes_with("drycbl", {"time.end=28800", "bottom.theta.flux=" + flux});
  };
  for (const char* table : {"{t=[0,4,8],value=[0,0.2,0]}", "{t=[0,240,480],value=[0,0.2,0]}",
                            "{t=[0,0.25,0.5],value=[0,0.2,0]}"}) {
    EXPECT_THAT(on_flux(table), ElementsAre(StartsWith("bottom.theta.flux: the table ends at")));
  }
  EXPECT_THAT(on_flux("t < 4 ? 0.2 : 0"), ElementsAre(HasSubstr("changes only before t = 48 s")));
  EXPECT_THAT(on_flux("0.2 * max(0, sin(pi * t / 12))"), ElementsAre(HasSubstr("every 24 s")));
  EXPECT_THAT(on_flux("{t=[1e9,2e9],value=[0.1,0.2]}"), ElementsAre(HasSubstr("table starts at")));
  EXPECT_THAT(
      notes_with("gabls1", {"forcing.geostrophic_u={z=[0,400],t=[0,9],value=[[1,2],[3,4]]}"}),
      ElementsAre(StartsWith("forcing.geostrophic_u: the table ends at t = 9 s")));

  for (const char* meant :
       {"{t=[0,300],value=[0,0.2]}", "{t=[0,14400,28800],value=[0,0.2,0]}", "t < 30 ? 0.2 : 0",
        "0.2 * sin(pi * t / 43200)", "0.1 * tanh(t / 60)"}) {
    EXPECT_THAT(on_flux(meant), IsEmpty()) << meant;
  }
  EXPECT_THAT(notes_with("rayleigh-benard", {"bottom.b.value={t=[0,5],value=[0,0.5]}"}), IsEmpty());
}

TEST(Notes, TellOfHeightsInKilometres) {
  EXPECT_THAT(notes_with("drycbl", {"initial.theta={z=[0,1,3.2],value=[300,300,310]}"}),
              ElementsAre(StartsWith("initial.theta: changes only below z = 32 m")));
  EXPECT_THAT(notes_with("drycbl", {"forcing.tendency.theta=z < 20 ? 1e-3 : 0"}), IsEmpty());
}

}  // namespace
}  // namespace slabflow
