#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "output/files.hpp"

namespace slabflow::output {

/// Files numbered by step in a folder of their own, such as `fields/fields_00001200_r3.vtr`.
struct Series {
  Path run_folder;
  std::string name;

  [[nodiscard]] Path folder() const { return run_folder / name; }

  /// The `.pvd` file that lists the series.
  [[nodiscard]] Path collection() const { return run_folder / (name + ".pvd"); }

  /// A file as a whole, or one rank's piece of it.
  [[nodiscard]] Path file(std::int64_t number, std::string_view extension,
                          std::optional<int> rank = std::nullopt) const;

  /// The numbers of the finished files that are not pieces, rising.
  [[nodiscard]] std::vector<std::int64_t> numbers() const;

  /// Files and pieces with numbers from `first` on. A file comes before its pieces.
  [[nodiscard]] std::vector<Path> files_from(std::int64_t first) const;

  /// Throws unless the folder can be written, or is absent. Writes nothing.
  void check_writable() const;

  /// Removes files, pieces and drafts by their number.
  void remove_if(const std::function<bool(std::int64_t)>& unwanted) const;
};

/// The names of all that a run writes, and the lock that keeps a second run out.
class RunFolder {
 public:
  explicit RunFolder(const Path& path);

  /// Where the folder is now.
  [[nodiscard]] Path path() const { return shown(path_); }
  [[nodiscard]] Path settings() const { return path_ / "case.toml"; }
  [[nodiscard]] Path summary() const { return path_ / "summary.json"; }
  [[nodiscard]] Path statistics() const { return path_ / "statistics.nc"; }
  [[nodiscard]] Path view() const { return path_ / "view.py"; }
  [[nodiscard]] Series fields() const { return {path_, "fields"}; }
  [[nodiscard]] Series particles() const { return {path_, "particles"}; }
  [[nodiscard]] Series checkpoints() const { return {path_, "checkpoint"}; }
  [[nodiscard]] Series slice(int axis, double position) const;

  /// Whether slabflow has ever written here.
  [[nodiscard]] bool is_marked() const;

  /// Whether there is anything for `view.py` to show.
  [[nodiscard]] bool has_snapshots() const;

  /// The files here that have the names of a run's files.
  [[nodiscard]] std::vector<Path> run_files() const;

  /// Every series that has a name here, and those that any run may have.
  [[nodiscard]] std::vector<Series> all_series() const;

  /// Throws unless the folder can be written or made, and if a link in it leads to another run's
  /// files. Writes nothing.
  void check_writable() const;

  /// Makes, marks and locks the folder until this object or the process ends. Throws if another
  /// run holds it.
  void lock();

  /// Marks the folders that links lead to as this run's.
  void mark_linked_folders() const;

  /// From now on the names given here follow the folder if it is moved, and never lead into another
  /// that takes its place. Messages should pass them through `shown`.
  void hold();

  /// Removes `run_files` and the folders that this leaves empty. The settings stay until they are
  /// replaced, as they may be the only copy of the case.
  void clear() const;

 private:
  [[nodiscard]] Path lock_file() const { return path_ / ".slabflow"; }
  void check_link(const Series& series) const;

  Path path_;
  std::optional<Descriptor> lock_;
  std::optional<Descriptor> folder_lock_;
  std::optional<Descriptor> held_;
};

/// The text of `view.py`. It finds all that it needs in its folder, so no user's text is in it.
std::string_view view_script();

}  // namespace slabflow::output
