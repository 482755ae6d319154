#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "output/run_folder.hpp"
#include "output/vtk.hpp"

namespace slabflow::output {

/// The `.pvd` file of a series. It is valid at every moment, and a frame costs the same however
/// many came before. A list that was moved, replaced or cut short is written again.
class Collection {
 public:
  /// Tells the user of damage. Called on the thread that finds it.
  using Notify = std::function<void(const std::string&)>;

  /// Goes on from the frames up to `step`, which is at `time`, whether the file lists them or not.
  Collection(const Series& series, std::int64_t step, double time, Notify notify);

  /// Checks the whole list, which may have been disturbed since the last frame.
  ~Collection();

  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;

  void add(double time, const Path& file);

 private:
  [[nodiscard]] std::size_t adopt_unlisted(const Series& series, std::int64_t step);
  [[nodiscard]] bool file_agrees(std::size_t begin, std::size_t end) const;
  void list_newest();
  void save();
  void restore();

  Path path_;
  Notify notify_;
  std::vector<Frame> frames_;
  std::string text_;       ///< what the file should hold
  std::size_t blank_ = 0;  ///< where in it the room for more entries begins
  bool failed_ = false;    ///< the last `add` threw, which has told the user enough
};

}  // namespace slabflow::output
