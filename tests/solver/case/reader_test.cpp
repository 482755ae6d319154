#include "solver/case/reader.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "solver/case/schema.hpp"
#include "tests/solver/case/samples.hpp"

namespace slabflow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

LoadedCase with(const std::string& name, const Names& set, std::optional<std::string> grid = {}) {
  return read_case(name, {set, std::move(grid)});
}

/// Read twice, so that the values have also been through the settings in force.
Case every_key() {
  return parse_case(read_case(sample_path("every_key.toml")).settings).setup;
}

TEST(Reader, FillsInDefaults) {
  const Case setup = parse_case(least_case).setup;
  EXPECT_THAT(setup.grid.z_faces, ElementsAre(0, 250, 500, 750, 1000));
  EXPECT_EQ(setup.time.cfl, 1.2);
  EXPECT_EQ(setup.physics.advection, Advection::centered2);
  EXPECT_EQ(setup.bottom.momentum, Case::Wall::Momentum::free_slip);
  EXPECT_EQ(setup.scalar_count(), 0);
  EXPECT_EQ(setup.fields[2].initial({1, 2, 3}), 0);
  EXPECT_FALSE(setup.output.fields || setup.output.statistics || setup.particles);
  EXPECT_THAT(parse_case(least_case).settings, HasSubstr("cfl = 1.2\n"));
  EXPECT_EQ(read_case("drycbl").setup.physics.diffusivity, 1e-5);
}

TEST(Reader, ReadsGridTimeAndPhysics) {
  const Case setup = every_key();
  EXPECT_EQ(setup.title, "Every <key> & \"more\": déjà vu \\ 雲");
  EXPECT_THAT((Cells{setup.grid.nx, setup.grid.ny, setup.grid.nz}), ElementsAre(6, 5, 4));
  EXPECT_EQ(setup.grid.length_x, 600);
  EXPECT_EQ(setup.grid.length_y, 500);
  EXPECT_THAT(setup.grid.z_faces, ElementsAre(0, 62.5, 250, 562.5, 1000));
  EXPECT_THAT(setup.time, testing::FieldsAre(0, 100, 0.9, std::nullopt, 7));
  EXPECT_THAT(setup.physics,
              testing::FieldsAre(1e-5, 2e-5, Advection::upwind5, Closure::smagorinsky, 0.17, 0.5,
                                 Thermodynamics::moist));
  EXPECT_THAT(setup.reference, testing::FieldsAre(true, testing::_, 99000, 33));
  EXPECT_EQ((*setup.reference.theta)({.z = 500}), 299.5);
  EXPECT_THAT(setup.noise, testing::FieldsAre(4294967295U, 300));
}

TEST(Reader, ReadsFieldsAndWalls) {
  using Kind = Case::Boundary::Kind;
  const Case setup = every_key();
  ASSERT_EQ(setup.scalar_count(), 3);
  const Case::Field& theta = setup.scalar(0);
  const Case::Field& qt = setup.scalar(1);
  const Case::Field& smoke = setup.scalar(2);
  EXPECT_EQ(setup.fields[0].initial({.y = 2}), 2);
  EXPECT_EQ(theta.initial({.z = 200}), 301);
  EXPECT_EQ(smoke.initial({.z = 100}), 1);
  EXPECT_EQ(setup.fields[2].noise, 0.2);
  EXPECT_EQ(qt.noise, 0);
  EXPECT_TRUE(!theta.limited && qt.limited && smoke.limited);
  EXPECT_THAT(setup.bottom, testing::FieldsAre(Case::Wall::Momentum::rough, 0.1, 0.3, 5, 6));
  EXPECT_EQ(setup.top.momentum, Case::Wall::Momentum::no_slip);
  EXPECT_THAT((std::array{theta.bottom.kind, theta.top.kind, smoke.bottom.kind, smoke.top.kind}),
              ElementsAre(Kind::value, Kind::gradient, Kind::flux, Kind::flux));
  EXPECT_EQ(theta.bottom.amount({.t = 50}), 299.5);
  EXPECT_DOUBLE_EQ(qt.bottom.amount({.t = 50}), 0.015);
  EXPECT_EQ(qt.top.amount({}), -1e-6);
  EXPECT_EQ(smoke.top.amount({}), 0);
}

TEST(Reader, ReadsForcings) {
  const Case setup = every_key();
  const Case::Forcing& forcing = setup.forcing;
  EXPECT_EQ(forcing.coriolis, 1e-4);
  EXPECT_EQ(forcing.geostrophic_u({.z = 1000, .t = 50}), 4);
  EXPECT_EQ(forcing.geostrophic_v({}), -2);
  EXPECT_EQ(forcing.pressure_gradient({.t = 500}), 0.5);
  EXPECT_THAT(forcing.frame_velocity, ElementsAre(3, -1));
  EXPECT_DOUBLE_EQ((*forcing.subsidence)({.z = 1000}), -1e-3);
  EXPECT_THAT(*forcing.sponge, testing::FieldsAre(700, 0.002));
  EXPECT_EQ((*setup.scalar(0).tendency)({.t = 1}), -1e-5);
  EXPECT_EQ(setup.fields[1].nudging->target({.z = 200}), 2);
  EXPECT_EQ(setup.fields[1].nudging->rate({}), 1.0 / 3600);
  EXPECT_FALSE(setup.fields[0].nudging || setup.fields[0].tendency || forcing.bulk_velocity);
}

TEST(Reader, LetsSubsidenceMoveTheWindUnlessToldNotTo) {
  EXPECT_FALSE(every_key().forcing.subsidence_moves_wind);
  const std::string wind_alone = least_case + "[forcing]\nsubsidence = -0.01\n";
  EXPECT_TRUE(parse_case(wind_alone).setup.forcing.subsidence_moves_wind);
  EXPECT_EQ(parse_case(wind_alone + "subsidence_moves_wind = true").settings,
            parse_case(wind_alone).settings);
}

TEST(Reader, ReadsOutputParticlesAndExpectations) {
  const Case setup = every_key();
  EXPECT_THAT(*setup.output.fields,
              testing::FieldsAre(50, ElementsAre("velocity", "ql"), Precision::float64, true));
  EXPECT_THAT(setup.output.slices->variables, ElementsAre("u", "v", "w", "theta", "qt", "smoke"));
  EXPECT_THAT(setup.output.slices->positions,
              ElementsAre(ElementsAre(300), IsEmpty(), ElementsAre(0, 1000)));
  EXPECT_THAT(*setup.output.statistics, testing::FieldsAre(1.0 / 3, true));
  EXPECT_EQ(setup.output.checkpoint_every, 25);
  EXPECT_THAT(*setup.particles,
              testing::FieldsAre(100'000'000, ElementsAre(1, 2, 3), ElementsAre(10, 20, 30),
                                 IsEmpty(), 7, 5, 0.01, ElementsAre("smoke"), 100));
  EXPECT_THAT(read_case(sample_path("every_key.toml")).expectations.at(0),
              testing::FieldsAre("Jet", "sqrt(u^2 + v^2)", ElementsAre(50, 100),
                                 Expectation::OverTime::max, Expectation::OverHeight::height_of_max,
                                 0, true, ElementsAre(1, 2), 1.5, "A test"));

  const Case listed = with("plume", {"particles.positions=[[1, 2, 3], [4, 5, 6]]"}).setup;
  EXPECT_EQ(listed.particles->count, 2);
  EXPECT_THAT(listed.particles->positions.at(1), ElementsAre(4, 5, 6));
}

TEST(Reader, ReadsAFileSavedOnWindows) {
  const std::string clean = sample_text("every_key.toml");
  std::string saved = "\xEF\xBB\xBF";
  for (const std::string_view line : split(clean, "\n")) saved.append("\t").append(line) += " \r\n";
  EXPECT_EQ(parse_case(saved).settings, parse_case(clean).settings);
}

TEST(Overrides, TakeTomlOrBareText) {
  const Case setup = with("drycbl",
                          {"time.end=5", " time.end = .5", "physics.advection=upwind5", "output={}",
                           "title=Run #3, it's \"new\"", "initial.u=2*z", "forcing.sponge=unset"},
                          "8x1x3")
                         .setup;
  EXPECT_EQ(setup.time.end, 0.5);
  EXPECT_EQ(setup.physics.advection, Advection::upwind5);
  EXPECT_EQ(setup.title, "Run #3, it's \"new\"");
  EXPECT_EQ(setup.fields[0].initial({.z = 2}), 4);
  EXPECT_EQ(setup.grid.cells(), 24);
  EXPECT_FALSE(setup.output.fields || setup.output.statistics || setup.forcing.sponge);
}

TEST(Overrides, DropTheFilesKeysThatTheyLeaveWithoutEffect) {
  EXPECT_THAT(with("drycbl", {"time.step=2"}).setup.time,
              testing::FieldsAre(0, 10800, testing::_, 2, std::nullopt));
  EXPECT_THAT(with("gabls1", {"bottom.momentum=no-slip"}).settings, Not(HasSubstr("roughness")));
  EXPECT_THAT(with("gabls1", {"physics.closure=none"}).settings, Not(HasSubstr("smagorinsky")));
  EXPECT_FALSE(with("channel180", {"forcing.pressure_gradient=1"}).setup.forcing.bulk_velocity);
  EXPECT_EQ(with("gabls1", {"bottom.theta.flux=0"}).setup.scalar(0).bottom.kind,
            Case::Boundary::Kind::flux);
  EXPECT_THAT(with("plume", {"output={}"}).setup.particles->sample, IsEmpty());
}

TEST(Differences, NameWhatShapesTheFlow) {
  const std::string before = read_case("plume").settings;
  const auto against = [&](const Names& set) {
    return differences(before, with("plume", set).settings);
  };
  EXPECT_THAT(against({"time.end=1e6", "title=Other", "output={}", "time.max_step=2*30"}),
              IsEmpty());
  EXPECT_THAT(against({"grid.cells=[8,8,8]", "noise.below=unset", "time.cfl=1"}),
              ElementsAre("grid.cells: [128, 128, 128] before, [8, 8, 8] now",
                          "noise.below: 300 before, not set now", "time.cfl: 1.2 before, 1 now"));
  EXPECT_THAT(against({"initial.w=1e-300"}), ElementsAre("initial.w: 0 before, 1e-300 now"));
}

TEST(Differences, TakeAKeyThatStoredSettingsLackAtItsDefault) {
  const std::string now = with("plume", {"time.start=0"}).settings;
  std::string stored = read_case("plume").settings;
  const std::string_view line = "quadrature_points = 16\n";
  stored.erase(stored.find(line), line.size());
  EXPECT_THAT(differences(stored, now), IsEmpty());
  EXPECT_THAT(differences(stored, with("plume", {"time.start=5"}).settings),
              ElementsAre("time.start: not set before, 5 now"));
}

TEST(Canned, RunOnAnyGridAndFromTheirSettings) {
  Names names;
  for (const auto& [name, title] : canned_cases()) {
    names.push_back(name);
    const LoadedCase loaded = read_case(name);
    EXPECT_EQ(loaded.name, name);
    EXPECT_EQ(loaded.setup.title, title);
    EXPECT_TRUE(loaded.reference_setup) << name;
    EXPECT_TRUE(parse_case(loaded.settings).reference_setup) << name;
    for (const char* grid : {"1x1x1", "13x17x19", "512x512x256", "2048x1x512", "96x96x1024"}) {
      const std::string settings = with(name, {}, grid).settings;
      EXPECT_EQ(parse_case(settings).settings, settings) << name << ' ' << grid;
    }
  }
  EXPECT_THAT(names, ElementsAre("bomex", "channel180", "drycbl", "gabls1", "plume",
                                 "rayleigh-benard", "taylor-green"));
}

TEST(Canned, AreHeldToTheirRangesOnlyAtTheReferenceSetUp) {
  EXPECT_TRUE(
      with("drycbl", {"noise.seed=9", "output.fields=unset"}, "128x128x128").reference_setup);
  EXPECT_FALSE(with("drycbl", {"time.end=600"}).reference_setup);
  EXPECT_FALSE(with("drycbl", {"output={}"}).reference_setup);
  for (const LoadedCase& other :
       {with("drycbl", {"physics.viscosity=1"}), with("drycbl", {}, "8x8x8")}) {
    EXPECT_FALSE(other.reference_setup);
    EXPECT_FALSE(parse_case(other.settings).reference_setup);
  }
}

TEST(Canned, TaylorGreenHasTighterRangesOnTheFinerGrid) {
  const LoadedCase fine = with("taylor-green", {}, "512x512x256");
  EXPECT_TRUE(fine.reference_setup);
  ASSERT_EQ(fine.expectations.size(), 4);
  EXPECT_THAT(fine.expectations.back().range, ElementsAre(8.82, 9.12));
  EXPECT_THAT(read_case("taylor-green").expectations.back().range, ElementsAre(8.67, 9.27));
}

/// A key as the manual spells it: `top.qt.flux` becomes `<wall>.<scalar>.flux`.
std::string generic(const std::string& key) {
  const std::vector<std::string_view> pieces = split(key, ".");
  Names parts(pieces.begin(), pieces.end());
  const bool wall = parts[0] == "bottom" || parts[0] == "top";
  if (wall) parts[0] = "<wall>";
  for (std::string& part : parts) {
    if (parts[0] != "reference" && contains({"u", "v", "w", "theta", "qt", "smoke"}, part)) {
      part = wall ? "<scalar>" : "<field>";
    }
  }
  return joined(parts, ".");
}

TEST(Manual, ListsExactlyTheKeysThatTheReaderOffers) {
  Node document = parse_toml(sample_text("every_key.toml"), "every_key.toml");
  Reading reading;
  check_document(document, reading, {});
  std::set<std::string> offered;
  for (const std::string& key : reading.offered) offered.insert(generic(key));

  std::set<std::string> listed;
  const std::string manual = read_text_file(project_file("docs/case-file.md"), 1);
  for (const std::string_view line : split(manual, "\n")) {
    const std::vector<std::string_view> cells = split(line, "|");
    if (cells.size() != 6 || !cells[1].starts_with(" `")) continue;
    listed.emplace(trimmed(cells[1], " `"));
    EXPECT_NE(trimmed(cells[3]), "") << "no default in " << line;
  }

  // A table stands in the manual as its keys, and the keys of a function's table stand once.
  const auto is_covered = [&](const std::string& key) {
    const std::string parent = key.substr(0, key.rfind('.'));
    return listed.contains(parent) ||
           std::ranges::any_of(listed, [&](const auto& row) { return row.starts_with(key + '.'); });
  };
  for (const std::string& key : offered)
    EXPECT_TRUE(listed.contains(key) || is_covered(key)) << key;
  for (const std::string& key : listed) EXPECT_TRUE(offered.contains(key)) << key;
}

TEST(Manual, HasExamplesThatRun) {
  const std::string manual = read_text_file(project_file("docs/case-file.md"), 1);
  std::string examples;
  bool inside = false;
  for (const std::string_view line : split(manual, "\n")) {
    if (line.starts_with("```")) {
      inside = line == "```toml";
    } else if (inside) {
      examples.append(line) += '\n';
    }
  }
  const LoadedCase loaded = parse_case(examples);
  EXPECT_EQ(loaded.setup.scalar(0).name, "smoke");
  EXPECT_EQ(loaded.expectations.size(), 1);
}

}  // namespace
}  // namespace slabflow
