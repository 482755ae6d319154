#pragma once

#include <set>
#include <string>

#include "output/run_folder.hpp"

namespace slabflow::output {

/// Files that are in a run's way, but must not be lost. Each goes into a folder such as
/// `superseded-1` beside it, which is on its own disk whatever links the run's folder has.
class Superseded {
 public:
  /// Chooses a name that is not in use. Writes nothing.
  explicit Superseded(const RunFolder& folder);

  void move_in(const Path& file);
  void copy_in(const Path& file);

  [[nodiscard]] const std::set<Path>& folders() const { return folders_; }

  /// Removes all that was moved or copied in.
  void discard();

 private:
  Path place_for(const Path& file);

  std::string name_;
  std::set<Path> folders_;
  std::set<Path> files_;
};

}  // namespace slabflow::output
