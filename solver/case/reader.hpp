#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "solver/case/case.hpp"
#include "solver/case/expectation.hpp"

// Everything here throws InputError, naming file, line and key, and needs no machine::Session.
namespace slabflow {

/// What the command line changes in a case.
struct Overrides {
  std::vector<std::string> set;     ///< each `key=value`, applied in order
  std::optional<std::string> grid;  ///< `128x128x64`
};

struct LoadedCase {
  Case setup;
  std::string name;  ///< the canned name, or the file's name without its extension
  /// The settings in force as TOML, with defaults filled in. Runs from any folder.
  std::string settings;
  /// The ranges that the case states for this grid, or for its own grid if this one has none.
  std::vector<Expectation> expectations;
  /// There are expectations, and the overrides leave their grid and physics as they were.
  bool reference_setup = false;
};

/// Reads a canned case by its name, or else a TOML file by its path.
LoadedCase read_case(const std::string& name_or_path, const Overrides& overrides = {});

/// Reads a case from `text`. Messages name `path`, and a sounding is looked for beside it.
LoadedCase parse_case(std::string_view text, const Overrides& overrides = {},
                      const std::filesystem::path& path = "case.toml");

struct CannedCase {
  std::string name;
  std::string title;
};

std::vector<CannedCase> canned_cases();

/// How two `LoadedCase::settings` differ in anything that shapes the flow, a line each, such as
/// `physics.viscosity: 1e-05 before, 2e-05 now`. Ignores the title, the end time, output and
/// expectations.
std::vector<std::string> differences(std::string_view before, std::string_view now);

}  // namespace slabflow
