#include "solver/validation/validation.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "solver/case/reader.hpp"

namespace slabflow {
namespace {

using testing::HasSubstr;

/// Statistics as formulas of z and t.
struct Flow {
  std::map<std::string, std::string> series;
  std::map<std::string, std::string> on_centres;
  std::map<std::string, std::string> on_faces;
};

std::vector<TimedRecord> records_of(const Flow& flow, const Grid& grid, double end, int intervals) {
  std::vector<TimedRecord> records(intervals + 1);
  for (int n = 0; n <= intervals; ++n) records[n].time = n * (end / intervals);
  const auto add = [&](const auto& formulas, const std::vector<std::string>& dimensions,
                       const std::vector<double>& heights) {
    for (const auto& [name, text] : formulas) {
      const Function function = Function::formula(text);
      for (auto& [time, record] : records) {
        record.push_back({name, "", "", dimensions, {}});
        for (const double z : heights)
          record.back().values.push_back(function({.z = z, .t = time}));
      }
    }
  };
  std::vector<double> centres(grid.nz);
  for (int k = 0; k < grid.nz; ++k) centres[k] = grid.z_centre(k);
  add(flow.series, {}, {0});
  add(flow.on_centres, {"z"}, centres);
  add(flow.on_faces, {"z_face"}, grid.z_faces);
  return records;
}

/// Measures one `[[expect]]` entry on faces 0, 1, 4, 9, 16 and at times 0, 0.1, ..., 1.
class OneEntry : public testing::Test {
 protected:
  Measurement measured(const std::string& keys) {
    const LoadedCase loaded = parse_case(
        "grid = { cells = [1, 1, 4], size = [1, 1, 16], z_faces = '16 * s^2' }\n"
        "time.end = 1\noutput.statistics.every = 0.1\n"
        "expect = [{ name = 'Entry', source = 'Paper', range = [0, 1], " +
        keys + " }]");
    return measure(loaded.expectations, loaded.setup.grid, records).at(0);
  }
  double value(const std::string& keys) { return measured(keys).value.value_or(NAN); }

  std::vector<TimedRecord> records =
      records_of({.series = {{"dissipation", "1 - abs(t - 0.3)"}},
                  .on_centres = {{"u", "z"}, {"v", "2 * t - 1"}},
                  .on_faces = {{"u_flux", "z - 25"}, {"v_flux", "0"}, {"w_variance", "(z - 4)^2"}}},
                 {.nz = 4, .z_faces = {0, 1, 4, 9, 16}}, 1, 10);
};

TEST_F(OneEntry, ReducesOverTime) {
  const std::string series = "quantity = 'dissipation', ";
  EXPECT_DOUBLE_EQ(value(series + "window = [0.3, 0.7]"), 0.8);
  EXPECT_DOUBLE_EQ(value(series + "window = [0.3, 0.3]"), 1);  // 3 * 0.1 is not quite 0.3
  EXPECT_DOUBLE_EQ(value(series + "window = [0, 1], over_time = 'max'"), 1);
  EXPECT_DOUBLE_EQ(value(series + "window = [0, 1], over_time = 'min'"), 0.3);
  EXPECT_DOUBLE_EQ(value(series + "window = [0, 1], over_time = 'time_of_max'"), 0.3);
  EXPECT_DOUBLE_EQ(value(series + "window = [0, 0.4], over_time = 'time_of_min'"), 0);
}

TEST_F(OneEntry, ReducesOverAStretchedHeight) {
  const std::string all = "window = [0, 1], quantity = ";
  EXPECT_DOUBLE_EQ(value(all + "'u', over_height = 'mean'"), 8);
  EXPECT_DOUBLE_EQ(value(all + "'u_flux', over_height = 'mean'"), -17);
  EXPECT_DOUBLE_EQ(value(all + "'u', height = 3"), 3);
  EXPECT_DOUBLE_EQ(value(all + "'u', over_height = 'min'"), 0.5);
  EXPECT_DOUBLE_EQ(value(all + "'u', over_height = 'height_of_max'"), 12.5);
  EXPECT_DOUBLE_EQ(value(all + "'w_variance', over_height = 'max'"), 144);
  EXPECT_DOUBLE_EQ(value(all + "'w_variance', over_height = 'height_of_min'"), 4);
  EXPECT_DOUBLE_EQ(value(all + "'z - 12', over_height = 'depth'"), 12);
  EXPECT_DOUBLE_EQ(value(all + "'u_flux - u', over_height = 'max'"), -25);
}

TEST_F(OneEntry, AveragesTheStatisticsBeforeItFormsTheQuantity) {
  EXPECT_NEAR(value("quantity = 'abs(v)', window = [0, 1], height = 1"), 0, 1e-15);
}

TEST_F(OneEntry, FoldsProfilesAndTheWallStress) {
  EXPECT_DOUBLE_EQ(value("quantity = 'u_flux', window = [0, 1], height = 1, fold = true"), -17);
  EXPECT_DOUBLE_EQ(value("quantity = 'u_tau', window = [0, 1]"), 5);
  EXPECT_DOUBLE_EQ(value("quantity = 'u_tau^2', window = [0, 1], fold = true"), 17);
}

TEST_F(OneEntry, SkipsGapsInTheStatistics) {
  records[0].record[1].values = {NAN, 100, 0, 0};
  EXPECT_DOUBLE_EQ(value("quantity = 'u', window = [0, 1], height = 0.5"), 0.5);
  EXPECT_DOUBLE_EQ(value("quantity = 'u', window = [0, 0], over_height = 'height_of_max'"), 2.5);
}

TEST_F(OneEntry, SaysWhyItCannotMeasure) {
  for (const auto& [keys, reason] : std::map<std::string, std::string>{
           {"'dissipation', window = [0, 2]", "statistics cover 0 to 1"},
           {"'dissipation', window = [0.11, 0.12]", "no statistics fall within"},
           {"'tke', window = [0, 1]", "no statistic tke"},
           {"'u', window = [0, 1]", "a profile needs height"},
           {"'dissipation', window = [0, 1], height = 1", "a series takes neither"},
           {"'u', window = [0, 1], height = 17", "no finite value"},
           {"'u', window = [0, 1], over_height = 'depth'", "no finite value"},
           {"'sqrt(-u)', window = [0, 1], over_height = 'height_of_max'", "no finite value"}}) {
    const Measurement measurement = measured("quantity = " + keys);
    EXPECT_FALSE(measurement.met()) << keys;
    EXPECT_THAT(measurement.reason, HasSubstr(reason));
  }
}

TEST_F(OneEntry, ReportsAMissPlainly) {
  const std::vector measurements{
      measured("quantity = 'dissipation', window = [0, 0], published = 0.75"),
      measured("quantity = 'u_tau', window = [0, 1]"),
      measured("quantity = 'tke', window = [0, 1]")};
  EXPECT_EQ(validation_report(measurements),
            "            measured   published  accepted              result\n"
            "  Entry          0.7        0.75  0 to 1                ok\n"
            "  Entry            5           -  0 to 1                MISS: too high\n"
            "  Entry            -           -  0 to 1                NOT MEASURED: the run has no "
            "statistic tke\n"
            "  Source: Paper\n"
            "1 of 3 ranges met, 1 MISSED, 1 NOT MEASURED.\n");
}

std::vector<double> canned_values(const std::string& name, const Flow& flow) {
  const LoadedCase loaded = read_case(name);
  const Grid& grid = loaded.setup.grid;
  std::vector<double> values;
  for (const Measurement& measurement :
       measure(loaded.expectations, grid, records_of(flow, grid, loaded.setup.time.end, 18))) {
    values.push_back(measurement.value.value_or(NAN));
  }
  return values;
}

TEST(CannedRanges, GiveANusseltNumberOfOneForConduction) {
  EXPECT_THAT(canned_values("rayleigh-benard", {{}, {}, {{"b_flux", "1 / sqrt(0.7e6)"}}}),
              testing::ElementsAre(testing::DoubleNear(1, 1e-12)));
}

TEST(CannedRanges, GiveTheWallUnitsOfALaminarChannel) {
  const double u_tau = std::sqrt(3.0 / 2793);
  const Flow laminar{{},
                     {{"u", "1.5 * z * (2 - z)"}, {"u_variance", "1"}, {"v_variance", "4"}},
                     {{"u_flux", "3 * (z - 1) / 2793"}, {"v_flux", "0"}, {"w_variance", "9"}}};
  EXPECT_THAT(canned_values("channel180", laminar),
              testing::Pointwise(testing::DoubleNear(0.02),
                                 {2793 * u_tau, 1.5 / u_tau, 1 / u_tau, 2 / u_tau, 3 / u_tau}));
  EXPECT_THAT(
      statistics_needed(read_case("channel180").expectations),
      testing::ElementsAre("u", "u_flux", "u_variance", "v_flux", "v_variance", "w_variance"));
}

}  // namespace
}  // namespace slabflow
