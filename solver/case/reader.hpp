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

/// What a case takes from the checkpoint that its run begins with.
struct Inheritance {
  std::optional<double> time;  ///< of the checkpoint that `--from` names
  std::string settings;        ///< of the run that is resumed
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
  bool states_start = false;  ///< it gives `time.start`
  bool output_off = false;    ///< the command line has emptied `[output]`
};

/// Reads a canned case by its name, or else a TOML file by its path.
LoadedCase read_case(const std::string& name_or_path, const Overrides& overrides = {},
                     const Inheritance& inheritance = {});

/// Reads a case from `text`. Messages name `path`, and a sounding is looked for beside it.
LoadedCase parse_case(std::string_view text, const Overrides& overrides = {},
                      const std::filesystem::path& path = "case.toml",
                      const Inheritance& inheritance = {});

/// The file that `read_case` would read, or nothing for a canned case.
std::optional<std::filesystem::path> case_file(const std::string& name_or_path);

struct CannedCase {
  std::string name;
  std::string title;
};

std::vector<CannedCase> canned_cases();

/// Settings that any release has stored, as this one writes them: with the keys that came since.
/// They stay as they are if this release refuses them.
std::string updated_settings(std::string_view stored);

/// How stored settings and `LoadedCase::settings` differ in anything that shapes the flow, a line
/// each, such as `physics.viscosity: 1e-05 before, 2e-05 now`. Ignores the title, the end time,
/// output and expectations.
std::vector<std::string> differences(std::string_view before, std::string_view now);

/// Whether a run with the settings `now` writes all that stored settings ask for: the same fields,
/// slices, particles and statistics, up to the same time or a later one.
bool covers_output(std::string_view before, std::string_view now);

}  // namespace slabflow
