#include "solver/case/sounding.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <format>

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
  const Sounding sounding = parse_sounding(text, "sounding", 800);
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
  EXPECT_THAT(refusal([] { case_with("sounding = 'prof.inp'", {"grid.size=[1,1,1200]"}); }),
              HasSubstr("ends at 980 m, but the domain reaches 1200 m"));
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

std::string refusal_of(const std::string& text) {
  return refusal([&] { all_numbers(text); });
}

TEST(Sounding, ReadsTheSameAirFromEveryLayout) {
  const std::vector<double> cm1 = all_numbers("990 295 8\n0 295 8 2 -1\n900 299 4 5 3\n");
  EXPECT_EQ(all_numbers("990 295 8 2 -1\n900 299 4 5 3\n"), cm1) << "UCLA-LES";
  EXPECT_EQ(all_numbers("250 1 0 294 0.009 99000\n250 2 -1 295 0.008\n1150 5 3 299 0.004\n"), cm1)
      << "WRF's single column, 250 m above the sea";
  const std::string block = "0 -999 295 8 2 -1\n900 -999 299 4 5 3\n";
  const std::string later = "0 -999 280 1 0 0\n900 -999 281 1 0 0\n";
  for (const char* head : {"0. 2 990.\n", "170.5,  2, 990.  day,levels,pres0\n",
                           "0,2,990 day levels pres0\n", "0 2 990 day levels pres0\n"}) {
    EXPECT_EQ(all_numbers("z p tp q u v\n" + (head + block) + "200. 2 1000.\n" + later), cm1)
        << head;
  }
}

TEST(Sounding, FindsTheHeightsOfPressureLevels) {
  // At a temperature of 280 K throughout, the pressure falls exponentially.
  std::string text = "z p tp q u v\n0 4 980\n";
  std::vector<testing::Matcher<double>> heights;
  for (const double pressure : {1000, 950, 800, 500}) {
    const double theta = 280 * std::pow(1000 / pressure, 287.0 / 1004);
    text += std::format("-999 {} {} 1 0 0\n", pressure, theta);
    heights.push_back(testing::DoubleNear(287 * 280 / 9.81 * std::log(980 / pressure), 1e-8));
  }
  const Sounding sounding = parse_sounding(text + "-999 400 *** 1 0 0", "snd", 3000);
  EXPECT_EQ(sounding.surface_pressure, 98000);
  EXPECT_THAT(sounding.profiles[0].z, testing::ElementsAreArray(heights));
  EXPECT_THAT(refusal_of(text + "-999 900 300 1 0 0"), HasSubstr(":7: heights must rise"));
}

TEST(Sounding, NamesTheFlagsOfUclaLesThatItCannotKnow) {
  EXPECT_THAT(refusal_of("1010 295 8 0 0\n950 296 7 0 0\n900 299 4 0 0"), HasSubstr("ipsflg"));
  EXPECT_THAT(refusal_of("1010 295 8 0 0\n500 291 7 0 0\n900 288 4 0 0"), HasSubstr("itsflg"));
  EXPECT_THAT(refusal_of("1010 295 .8 0 0\n500 296 .9 0 0\n900 299 .4 0 0"), HasSubstr("irsflg"));
}

TEST(Sounding, IsNotRefusedForWhatLiesAboveTheDomain) {
  const std::string sound = "1000 300 10\n0 300 10 1 0\n900 303 5 4 0\n";
  for (const char* aloft : {"899 303 5 4 0\n2000 310 1 0 0", "9000 330 -3 0 0", "9000 330",
                            "9000 9999 1 -9999 0", "-999 -999 -999 -999 -999", "end of data"}) {
    EXPECT_EQ(all_numbers(sound + aloft), all_numbers(sound)) << aloft;
  }
  std::string tall = sound;
  for (int n = 0; n < 20000; ++n) tall += std::format("{} 303 5 4 0\n", 1000 + n);
  EXPECT_EQ(parse_sounding(tall, "sounding", 800).profiles[0].z.size(), 20000);

  // A slip of the finger must not put the rest of the file above the domain.
  EXPECT_THAT(refusal_of("1000 300 10\n0 300 10 1 0\n3000 301 9 1 0\n600 302 7 2 0\n900 303 5 4 0"),
              HasSubstr(":4: heights must rise, but 600 follows 3000"));
}

TEST(Sounding, TakesATraceOfNegativeWaterForNone) {
  EXPECT_EQ(all_numbers("1000 300 1\n0 300 1 0 0\n900 303 -0.00002 0 0"),
            all_numbers("1000 300 1\n0 300 1 0 0\n900 303 0 0 0"));
  EXPECT_THAT(refusal_of("1000 300 1\n0 300 1 0 0\n900 303 -0.2 0 0"), HasSubstr(":3: mixing"));
}

TEST(Sounding, NeedOnlyReachTheLastCellCentre) {
  EXPECT_EQ(case_with("sounding = 'prof.inp'", {"grid.size=[1,1,1120]"})
                .setup.scalar(0)
                .initial({.z = 980}),
            296);
}

TEST(Sounding, NeverTakesADamagedLevelForAHeading) {
  const std::string rest = "\n60 291 0.01 2 0 1\n100 292 0.01 2 0 1\n900 293 0.01 2 0 1\n";
  for (const char* first :
       {"20 ***** ***** **** 0 1", "**** ***** ***** **** **** ***", "20 NaN NaN NaN 0 1",
        "NaN NaN NaN NaN NaN NaN", "20 290.5", "20", "20.0290.500.0101.500.001.00",
        "20.0290.5 0.0101.5", "20 #N/A #N/A #N/A #N/A #N/A", "#N/A 290.5 0.01 2 0 1",
        "20 n/a n/a n/a n/a n/a", "20 290.5 0.01", "20 290.5 0.01 2 0"}) {
    EXPECT_THAT(refusal_of("case\nz thl qt u v tke\n" + (first + rest)), HasSubstr("sounding:3: "))
        << first;
  }
  EXPECT_THAT(refusal_of("20 290.5" + rest), HasSubstr("sounding:1: "));
  EXPECT_THAT(refusal_of("1000 300\n600 300 9 0 0\n900 303 5 0 0"), HasSubstr("sounding:1: "));

  for (const char* head : {"2001\n12 10 2001", "10-10-2001\n64 levels", "*****\nz thl\n*****"}) {
    EXPECT_EQ(all_numbers(head + rest), all_numbers(rest)) << head;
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
    EXPECT_THAT(refusal([&] { parse_sounding(fault.first, "sounding", 800); }),
                HasSubstr(fault.second));
  }
}

}  // namespace
}  // namespace slabflow
