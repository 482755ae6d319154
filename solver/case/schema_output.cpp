#include <fmt/core.h>

#include <algorithm>

#include "solver/case/fields.hpp"
#include "solver/case/formula.hpp"
#include "solver/case/schema.hpp"

// What is observed of the flow: output, particles and expectations.
namespace slabflow {
namespace {

using Position = std::array<double, 3>;

Position far_corner(const Grid& grid) {
  return {grid.length_x, grid.length_y, grid.height()};
}

Position read_position(const Entry& entry, const Grid& grid) {
  const std::vector<Entry> items = entry.items(3);
  const auto along = [&](int axis) { return items[axis].number({0, far_corner(grid).at(axis)}); };
  return {along(0), along(1), along(2)};
}

Case::Snapshots read_snapshots(const Section& section, const Case& setup) {
  const Entry variables = section.get("variables", Node::of_texts(field_names(setup)));
  if (variables.items().empty()) variables.fail("must not be empty");
  return {.every = read_interval(section.need("every"), setup),
          .variables = variables.choices(output_variables(setup)),
          .precision = section.choice<Precision>("precision", {"single", "double"}),
          .netcdf = section.get("netcdf", Node::of_flag(false)).flag()};
}

Case::Slices read_slices(const Entry& entry, const Case& setup) {
  constexpr std::size_t max_planes = 100;
  const Section section =
      entry.section({"every", "variables", "x", "y", "z", "precision", "netcdf"});
  Case::Slices slices{read_snapshots(section, setup), {}};
  constexpr std::array axes{"x", "y", "z"};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const auto planes = section.find(axes.at(axis));
    if (!planes) continue;
    std::vector<double>& positions = slices.positions.at(axis);
    positions = planes->numbers({0, far_corner(setup.grid).at(axis)});
    if (positions.size() > max_planes) {
      planes->fail(fmt::format("may list at most {} planes", max_planes));
    }
    for (const double position : positions) {
      if (std::ranges::count(positions, position) > 1) {
        planes->fail(fmt::format("{} is given twice", position));
      }
    }
  }
  if (std::ranges::all_of(slices.positions, [](const auto& planes) { return planes.empty(); })) {
    entry.fail("needs a plane: a list of x, y or z");
  }
  return slices;
}

void read_placement(const Section& section, const Grid& grid, Case::Particles& particles) {
  const std::optional<std::string> given = section.one_of({"count", "positions"});
  if (!given) section.fail("needs count or positions");
  const Condition random{*given == "count", "particles.count", {"particles.positions"}};
  const Position corner = far_corner(grid);
  particles.box_max = corner;
  if (section.applies("box_min", random)) {
    particles.box_min = read_position(section.get("box_min", Node::of_numbers({0, 0, 0})), grid);
  }
  if (section.applies("box_max", random)) {
    const Entry entry = section.get("box_max", Node::of_numbers({corner.begin(), corner.end()}));
    particles.box_max = read_position(entry, grid);
    if (!std::ranges::equal(particles.box_min, particles.box_max, std::less_equal())) {
      entry.fail("must not be below particles.box_min along any axis");
    }
  }
  if (section.applies("seed", random)) {
    particles.seed =
        static_cast<std::uint32_t>(section.get("seed", Node::of_number(0)).whole(any_seed));
  }
  if (random.holds) {
    particles.count = section.need("count").whole({1, 1e12});
    return;
  }
  const Entry positions = section.need("positions");
  for (const Entry& item : positions.items())
    particles.positions.push_back(read_position(item, grid));
  if (particles.positions.empty()) positions.fail("must not be empty");
  particles.count = std::ssize(particles.positions);
}

std::array<double, 2> read_span(const Entry& entry, Range range) {
  const std::vector<double> ends = entry.numbers(range, 2);
  if (ends[0] > ends[1]) entry.fail("must list the lower end first");
  return {ends[0], ends[1]};
}

std::string read_quantity(const Entry& entry, const Case& setup, bool check_names) {
  Names known = statistic_names(setup);
  known.insert(known.end(), {"u_tau", "z"});
  const Formula formula(entry.text(), entry.origin());
  if (formula.variables().empty()) entry.fail("must name a statistic");
  for (const std::string& name : formula.variables()) {
    if (!check_names || contains(known, name) || is_in_statistics_family(name)) continue;
    entry.fail(fmt::format("{} is not a statistic; {}", cited(name), suggestion(name, known)));
  }
  return entry.text();
}

void read_reduction(const Section& section, Expectation& expectation) {
  using OverHeight = Expectation::OverHeight;
  expectation.over_time = section.choice<Expectation::OverTime>(
      "over_time", {"mean", "min", "max", "time_of_min", "time_of_max"});
  const std::optional<std::string> given = section.one_of({"height", "over_height"});
  if (given == "height") {
    expectation.over_height = OverHeight::at;
    expectation.height = section.need("height").number(not_negative);
  } else if (given) {
    const std::size_t choice =
        section.need("over_height")
            .choice({"mean", "min", "max", "height_of_min", "height_of_max", "depth"});
    expectation.over_height =
        static_cast<OverHeight>(static_cast<std::size_t>(OverHeight::mean) + choice);
  }
  expectation.fold = section.get("fold", Node::of_flag(false)).flag();
}

}  // namespace

void read_output(const Section& root, Case& setup) {
  const Section section = root.section("output", {"fields", "slices", "statistics", "checkpoint"});
  Case::Output& output = setup.output;
  if (const auto entry = section.find("fields")) {
    output.fields =
        read_snapshots(entry->section({"every", "variables", "precision", "netcdf"}), setup);
  }
  if (const auto entry = section.find("slices")) output.slices = read_slices(*entry, setup);
  if (const auto entry = section.find("statistics")) {
    const Section statistics = entry->section({"every", "spectra"});
    output.statistics = Case::Statistics{read_interval(statistics.need("every"), setup),
                                         statistics.get("spectra", Node::of_flag(false)).flag()};
  }
  if (const auto entry = section.find("checkpoint")) {
    output.checkpoint_every = read_interval(entry->section({"every"}).need("every"), setup);
  }
}

void read_particles(const Section& root, Case& setup) {
  const Section section =
      root.section("particles", {"count", "box_min", "box_max", "seed", "positions", "release",
                                 "settling", "sample", "stride"});
  if (section.empty()) return;
  Case::Particles& particles = setup.particles.emplace(Case::Particles{});
  read_placement(section, setup.grid, particles);
  particles.release =
      std::max(section.number("release", not_negative, particles.release), setup.time.start);
  particles.settling = section.number("settling", any_speed, particles.settling);
  const Condition written{setup.output.fields.has_value(),
                          "output.fields, with which particles are written",
                          {"output.fields"}};
  if (section.applies("sample", written)) {
    particles.sample = section.get("sample", Node::of_texts({})).choices(scalar_names(setup));
  }
  if (section.applies("stride", written)) {
    particles.stride = section.get("stride", Node::of_number(1)).whole({1, 1e12});
  }
}

std::vector<StatedExpectation> read_expectations(const Section& root, const Case& setup) {
  constexpr std::size_t max_expectations = 1000;
  std::vector<StatedExpectation> stated;
  const Condition statistics{
      setup.output.statistics.has_value(), "output.statistics", {"output.statistics"}};
  if (!root.applies("expect", statistics) || !root.has("expect")) return stated;
  const std::vector<Entry> entries = root.need("expect").items();
  if (entries.size() > max_expectations) {
    entries.back().fail(fmt::format("is past the limit of {} entries", max_expectations));
  }
  // Other physics has other statistics, and is not held to the file's ranges anyway.
  const bool check_names =
      !root.overridden("physics.thermodynamics") && !root.overridden("physics.tracers");
  for (const Entry& entry : entries) {
    const Section section =
        entry.section({"name", "quantity", "window", "over_time", "over_height", "height", "fold",
                       "range", "published", "source", "cells"});
    auto& [expectation, cells] = stated.emplace_back();
    expectation.name = read_label(section.need("name"));
    expectation.quantity = read_quantity(section.need("quantity"), setup, check_names);
    expectation.window = read_span(section.need("window"), not_negative);
    read_reduction(section, expectation);
    expectation.range = read_span(section.need("range"), any_number);
    expectation.published = section.number_if_given("published", any_number);
    expectation.source = read_label(section.need("source"));
    if (const auto grid = section.find("cells")) cells = read_cells(*grid);
  }
  return stated;
}

}  // namespace slabflow
