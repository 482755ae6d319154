#include <gmock/gmock.h>

#include "solver/case/notes.hpp"
#include "solver/case/reader.hpp"
#include "tests/solver/case/samples.hpp"

namespace slabflow {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// A canned case with some flags. The last flag's key is the one at stake.
struct Variant {
  const char* name;
  Names set;
  const char* words = "";

  [[nodiscard]] Case read() const { return read_case(name, {set, {}}).setup; }
  [[nodiscard]] std::string key() const { return set.back().substr(0, set.back().find('=')); }
};

void expect_refused(std::initializer_list<Variant> variants) {
  for (const Variant& variant : variants) {
    EXPECT_THAT(refusal([&] { return variant.read(); }),
                AllOf(HasSubstr(": " + variant.key() + ": "), HasSubstr(variant.words)))
        << variant.set.back();
  }
}

void expect_noted(std::initializer_list<Variant> variants) {
  for (const Variant& variant : variants) {
    EXPECT_THAT(notes_on(variant.read()),
                ElementsAre(AllOf(StartsWith(variant.key() + ": "), HasSubstr(variant.words))))
        << variant.set.back();
  }
}

TEST(Doubts, RefuseFluxesInWatts) {
  expect_refused({
      {"drycbl", {"bottom.theta.flux=150"}, "by 506.2 K in this run"},
      {"drycbl", {"time.end=10", "bottom.theta.flux=150"}, "divide W/m2 by 1166"},
      {"drycbl", {"bottom.theta.flux=60"}, "W/m2"},
      {"drycbl", {"bottom.theta.flux={t=[0,5000,10800],value=[0,200,0]}"}, "W/m2"},
      {"drycbl", {"time.end=86400", "bottom.theta.flux=max(0,-90*cos(pi*t/43200))"}, "W/m2"},
      {"gabls1", {"time.end=60", "bottom.theta.flux=-15"}, "W/m2"},
      {"drycbl", {"top.theta.flux=40"}, "W/m2"},
      {"rayleigh-benard",
       {"grid.size=[6e3,6e3,1e3]", "physics.closure=smagorinsky", "bottom.b.flux=80"},
       "W/m2"},
      {"bomex", {"bottom.qt.flux=150"}, "W/m2"},
      {"bomex", {"bottom.qt.flux=0.052"}, "g/kg by 1000"},
  });
}

TEST(Doubts, RefuseTendenciesPerDayOrHour) {
  expect_refused({
      {"bomex", {"forcing.tendency.theta=-2"}, "per day by 86400"},
      {"bomex", {"forcing.tendency.theta=z < 1500 ? -0.08 : 0"}, "per hour by 3600"},
      {"drycbl", {"time.end=1", "forcing.tendency.theta=1.5"}, "per day"},
      {"bomex", {"forcing.nudging.theta={target=300,rate=1e-4}", "forcing.tendency.theta=-0.04"}},
      {"bomex", {"forcing.tendency.qt={z=[300,500],value=[-1e-3,0]}"}, "per day"},
      {"bomex", {"forcing.tendency.qt={z=[300,500],value=[-1.2e-5,0]}"}, "g/kg"},
      {"gabls1", {"forcing.tendency.v=3"}, "m/s per day"},
      {"gabls1", {"forcing.pressure_gradient=2"}, "acceleration"},
  });
}

TEST(Doubts, RefuseOtherUnits) {
  expect_refused({
      {"gabls1", {"forcing.coriolis=73"}, "not the latitude"},
      {"gabls1", {"forcing.coriolis=-0.5"}, "not the latitude"},
      {"bomex", {"forcing.subsidence={z=[0,1500,2100],value=[0,-0.65,0]}"}, "cm/s"},
      {"bomex", {"forcing.sponge.rate=300"}, "write \"1 / 300\""},
      {"bomex", {"forcing.nudging.u.target=0", "forcing.nudging.u.rate=3"}, "time scale"},
      {"gabls1", {"initial.theta=265+10*max(z-100,0)"}, "K/km"},
      {"drycbl", {"top.theta.gradient=3"}, "per km"},
      {"bomex", {"top.qt.gradient=-1.2e-3"}, "per km"},
  });
}

TEST(Doubts, RefuseForcingThatLeavesTheRange) {
  expect_refused({
      {"drycbl",
       {"time.end=1e5", "bottom.theta.flux=0", "forcing.tendency.theta=-3e-3"},
       "the mean of theta to about 4.8 K"},
      {"bomex", {"time.end=2e6", "forcing={}", "bottom.qt.flux=5e-4"}, "between 0 and 0.2"},
      {"drycbl",
       {"grid.size=[1,1,1]", "noise={}", "forcing={}", "bottom={}", "bottom.theta.flux=50"},
       "between 100 and 5000"},
  });
}

TEST(Doubts, NameTheLineOfTheFile) {
  EXPECT_THAT(
      refusal([] {
        parse_case(least_case + "[physics]\nclosure = 'smagorinsky'\n[forcing]\ncoriolis = 52");
      }),
      StartsWith("case.toml:9: forcing.coriolis: 52 1/s"));
}

TEST(Doubts, OnlyNoteWhatIsExtreme) {
  expect_noted({
      {"drycbl", {"time.end=3600", "bottom.theta.flux=40"}, "46.6 kW/m2"},  // a forest fire
      {"drycbl", {"time.end=86400", "bottom.theta.flux=t > 5000 && t < 5064 ? 200 : 0"}, "by 4 K"},
      {"drycbl", {"grid.size=[2e4,2e4,1e4]", "bottom.theta.flux=2.5"}},  // Mars at noon
      {"bomex", {"time.end=1800", "bottom.qt.flux=3e-3"}},
      {"drycbl", {"forcing.tendency.theta=z < 50 ? 0.5 : 0"}},
      {"bomex", {"forcing.subsidence=0.3"}},
      {"bomex", {"initial.qt=0.1"}, "g/kg"},
      {"bomex", {"noise.amplitude.qt=0.01"}, "g/kg"},
      {"gabls1", {"forcing.geostrophic_u=800"}, "cm/s"},
      {"bomex", {"forcing={}", "forcing.tendency.qt=-1e-6"}, "more water"},
      {"drycbl", {"time.end=1e9", "bottom.theta.flux=0.1"}, "between 100 and 5000"},
  });
}

TEST(Doubts, SpareWhatIsReal) {
  for (const Variant& variant : std::initializer_list<Variant>{
           {"drycbl", {"bottom.theta.flux=0.6"}},  // a lead in sea ice
           {"gabls1", {"bottom.theta.flux=-0.1"}},
           {"bomex", {"time.end=2e7"}},  // subsidence makes up for the cooling
           {"bomex", {"forcing.tendency.theta=z > 800 && z < 850 ? -10 / 3600 : 0"}},
           {"gabls1", {"forcing.pressure_gradient=0.02"}},  // drag balances it
           {"drycbl",
            {"grid.size=[1,1,0.3]", "bottom={theta={flux=1e-3}}",
             "forcing={coriolis=2,sponge={start=0.2,rate=5}}"}},  // a turning tank
           {"rayleigh-benard",
            {"bottom.b.flux=200", "forcing.tendency.b=-200", "physics.viscosity=0.01",
             "forcing.coriolis=50"}},
           {"channel180",
            {"grid={cells=[64,64,64],size=[2000,700,360]}", "initial={u=18}",
             "physics={viscosity=1,closure='smagorinsky'}", "forcing.coriolis=1"}},
       }) {
    EXPECT_THAT(notes_on(variant.read()), IsEmpty()) << variant.set.back();
  }
}

}  // namespace
}  // namespace slabflow
