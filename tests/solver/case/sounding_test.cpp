#include "solver/case/sounding.hpp"

#include <gmock/gmock.h>

#include "solver/case/reader.hpp"
#include "tests/solver/case/samples.hpp"

namespace slabflow {
namespace {

using testing::HasSubstr;

/// A moist case that stands beside the sample soundings.
LoadedCase case_with(const std::string& initial, const Names& set = {}) {
  const std::string walls = "theta = { flux = 0 }\nqt = { flux = 0 }\n";
  return parse_case(least_case + "[physics]\nthermodynamics = 'moist'\n[bottom]\n" + walls +
                        "[top]\n" + walls + "[initial]\n" + initial,
                    {set, {}}, sample_path("case.toml"));
}

std::vector<double> all_numbers(const std::string& text) {
  const Sounding sounding = parse_sounding(text, "sounding");
  std::vector<double> numbers{sounding.surface_pressure.value_or(0)};
  for (const auto& [field, z, values] : sounding.profiles) {
    numbers.insert(numbers.end(), z.begin(), z.end());
    numbers.insert(numbers.end(), values.begin(), values.end());
  }
  return numbers;
}

TEST(Sounding, ConvertsTheWrfLayout) {
  // The settings are read from another folder, without the sounding.
  const Case setup = parse_case(case_with("sounding = 'input_sounding'").settings).setup;
  EXPECT_EQ(setup.reference.surface_pressure, 100500);
  EXPECT_EQ(setup.scalar(0).initial({.z = 25}), 295.25);
  EXPECT_EQ(setup.scalar(0).initial({.z = 250}), 296);
  EXPECT_DOUBLE_EQ(setup.scalar(1).initial({.z = 0}), 0.0125 / 1.0125);
  EXPECT_DOUBLE_EQ(setup.scalar(1).initial({.z = 450}), 0.010 / 1.010);
  EXPECT_EQ(setup.fields[0].initial({.z = 10}), 3);
  EXPECT_EQ(setup.fields[1].initial({.z = 250}), -1.5);
}

TEST(Sounding, ReadsTheDalesLayout) {
  const Case setup = case_with("sounding = 'prof.inp'").setup;
  EXPECT_EQ(setup.reference.surface_pressure, 1e5);
  EXPECT_EQ(setup.scalar(0).initial({.z = 0}), 290);
  EXPECT_EQ(setup.scalar(0).initial({.z = 1000}), 296);
  EXPECT_DOUBLE_EQ(setup.scalar(1).initial({.z = 300}), 0.007);
  EXPECT_EQ(setup.fields[0].initial({.z = 300}), 3);
  EXPECT_EQ(setup.fields[1].initial({.z = 500}), -2);
}

TEST(Sounding, YieldsToKeysOfTheFileUnlessAFlagNamesIt) {
  const Case own =
      case_with("sounding = 'input_sounding'\nu = 7\n[reference]\nsurface_pressure = 9e4").setup;
  EXPECT_EQ(own.fields[0].initial({}), 7);
  EXPECT_EQ(own.fields[1].initial({}), -1);
  EXPECT_EQ(own.reference.surface_pressure, 9e4);

  const Case flag =
      case_with("u = 7", {"initial.sounding=" + sample_path("prof.inp"), "initial.v=5"}).setup;
  EXPECT_EQ(flag.fields[0].initial({}), 2);
  EXPECT_EQ(flag.fields[1].initial({}), 5);
}

TEST(Sounding, MustExistReachTheTopAndHaveAnEffect) {
  EXPECT_THAT(refusal([] { case_with("sounding = 'absent'"); }),
              testing::ContainsRegex("case.toml:15: initial.sounding: .*absent: cannot be read"));
  EXPECT_THAT(refusal([] { case_with("sounding = 'prof.inp'", {"grid.size=[1,1,1100]"}); }),
              HasSubstr("ends at 980 m, but the domain reaches 1100 m"));
  EXPECT_THAT(
      refusal([] { case_with("sounding = 'prof.inp'\nu = 0\nv = 0\ntheta = 300\nqt = 0"); }),
      HasSubstr("initial.sounding: has no effect"));
}

TEST(Sounding, ReadsFilesAsPeopleSaveThem) {
  const std::vector<double> clean = all_numbers("1000 300 10\n0 300 10 1.5 -2\n900 303 5 4 0\n");
  for (const char* text : {
           "\xEF\xBB\xBF"
           "1000 300 10\r\n\r\n0 300 10 1.5 -2\r\n900 303 5 4 0\r\n\r\n",
           "1000 300 10\r0 300 10 1.5 -2\r900 303 5 4 0",
           "\n\t1000.\t300.\t10.\t\t\n0\t300\t10\t1.5\t-2\n \n900\t303\t5\t4\t0 ",
           "1000,300,10,,\n0,300,10,1.5,-2\n,,,,\n900,303,5,4,0\n",
           "1000, 300, 10\n0, 300, 10, 1.5, -2,\n900 , 303 , 5 , 4 , 0\n",
           "\"1000\";\"300\";\"10\"\n0;300;10;1.5;-2\n900;303;5;4;0\n",
           "Launch 12 5 2020\n2020\n# 1 2 3\n1000 300 10 ! surface\n0 300 10 1.5 -2\n900 303 "
           "5 4 0\n",
           "+1.0D+03 3.0d2 1E1\n0 300 10 +1.5 -2\n900 303 5 4 0\n",
       }) {
    EXPECT_EQ(all_numbers(text), clean) << text;
  }
}

TEST(Sounding, RefusesWhatIsDamagedOrAmbiguous) {
  for (const auto& fault : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "sounding: a sounding needs at least two lines"},
           {"1000,0 300,0 10,0\n0,0 300,0 10,0 1,5 0,0",
            ":1: `1000,0` is not a number; use a decimal point"},
           {"1000;300;10\n0;300;10;1,5;0", ":2: `1,5` is not a number"},
           {"0 300 10 1 0\n900 303 5 4 0", ":1: has 5 numbers, but needs 3"},
           {"1000 300 10\n\n0 300 10 1", ":3: has 4 numbers, but needs 5"},
           {"1000 300 10\n0,300,,1,0", ":2: has 4 numbers"},
           {"1000 300 10\n5 300 10 1 0\n5 300 10 1 0", ":3: heights must rise"},
           {"100000 300 10\n0 300 10 1 0", ":1: surface pressure (hPa) must lie between"},
           {"1000 300 10\n0 27 10 1 0", ":2: theta (K) must lie between"},
           {"1000 300 10\n0 300 10 -9999 0", ":2: u (m/s) must lie between"},
           {"1000 300 10\n0 300 nan 1 0", ":2: mixing ratio (g/kg) must lie between"},
           {"1000 300 10\n0 300 1e999 1 0", ":2: `1e999` is not a number"},
           {"a\nb\n20 300 17 1 0 1\n60 300 17 1 0 1", ":3: qt (kg/kg) must lie between"},
           {"a\nb\n2O 300 0 1 0 1\n60 300 0 1 0 1\n99 300 0 1 0 1", ":3: `2O` is not a number"},
       }) {
    EXPECT_THAT(refusal([&] { parse_sounding(fault.first, "sounding"); }), HasSubstr(fault.second));
  }
}

}  // namespace
}  // namespace slabflow
