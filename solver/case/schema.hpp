#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "solver/case/case.hpp"
#include "solver/case/expectation.hpp"
#include "solver/case/section.hpp"

namespace slabflow {

using Cells = std::array<int, 3>;

/// An `[[expect]]` entry and the grid that it is for, if it names one.
struct StatedExpectation {
  Expectation expectation;
  std::optional<Cells> cells;
};

struct CheckedCase {
  Case setup;
  std::vector<StatedExpectation> expectations;
};

/// Reads all sections and leaves `document` holding the settings in force. A sounding is looked for
/// in `folder`.
CheckedCase check_document(Node& document, Reading& reading, const std::filesystem::path& folder);

// The sections, in the order in which they are read: each may use what those before it filled in.
void read_grid(const Section& root, Case& setup);
void read_time(const Section& root, Case& setup);
void read_physics(const Section& root, Case& setup);
/// `[initial]`, `[reference]` and `[noise]`.
void read_initial_state(const Section& root, const std::filesystem::path& folder, Case& setup);
void read_walls(const Section& root, Case& setup);
void read_forcing(const Section& root, Case& setup);
void read_output(const Section& root, Case& setup);
void read_particles(const Section& root, Case& setup);
std::vector<StatedExpectation> read_expectations(const Section& root, const Case& setup);

// Kinds of value that several sections hold.
Cells read_cells(const Entry& entry);
/// A span of time that the clock can tell from zero at the end of the run.
double read_interval(const Entry& entry, const Case& setup);
/// One line of text.
std::string read_label(const Entry& entry);
/// A number, a formula of `variables`, or a table in those of them that are z and t. A formula is
/// tried on the case's grid and times.
Function read_function(const Entry& entry, const Names& variables, Range range, const Case& setup);

Condition needs_scalars(const Case& setup);

}  // namespace slabflow
