#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "output/files.hpp"
#include "output/host_data.hpp"
#include "output/lattice.hpp"
#include "output/netcdf_file.hpp"
#include "output/statistics_file.hpp"

/// A checkpoint is one NetCDF-4 file per rank, each closed by a checksum. docs/output.md has the
/// format. The first piece takes its name last, so its name vouches for the others.
namespace slabflow::output {

/// What every piece says alike.
struct CheckpointHeader {
  std::string settings;
  std::int64_t steps = 0;
  double time = 0;
  double step_limit = 0;
  double last_output_time = 0;
  std::vector<std::int64_t> piece_levels;  ///< each piece's first level, then the number of levels

  [[nodiscard]] int pieces() const { return static_cast<int>(piece_levels.size()) - 1; }
  bool operator==(const CheckpointHeader&) const = default;
};

/// Bytes are missing or have changed since they were written.
struct DamagedCheckpoint : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Writes one piece, an array at a time.
class CheckpointWriter {
 public:
  /// `path` names the checkpoint, and `lattice` is the whole grid.
  CheckpointWriter(const Path& path, int piece, const CheckpointHeader& header,
                   const Lattice& lattice);

  /// One value per cell of the piece's levels from `first_level` on, which is 0 the first time for
  /// a field. Adding `offset` gives SI values.
  void add_field(const Array& array, double offset, int first_level = 0);

  /// Any number of values that belong to the piece's rank, such as its particles.
  void add_list(const Array& array);

  /// The statistics that precede the checkpoint. For the first piece.
  void add_statistics(const StatisticsMark& mark);

  /// Closes the piece, still under a temporary name.
  void finish();

  /// Returns when the finished piece would outlast a power cut, as will its name once it has one.
  void sync();
  void publish();

 private:
  Draft draft_;
  NetcdfFile file_;
  bool synced_ = false;
};

/// Reads a checkpoint from any number of ranks, whatever number wrote it.
class CheckpointReader {
 public:
  /// Throws DamagedCheckpoint unless the piece is as it was written. HDF5 can hang or crash on a
  /// damaged file, so this comes before any other use of a piece.
  static void verify(const Path& path, int piece);

  explicit CheckpointReader(Path path);

  /// `verify`, and that the piece belongs with the first.
  void verify_piece(int piece) const;

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] const CheckpointHeader& header() const { return header_; }
  /// Nothing if the run wrote no statistics, or is of release 0.1.
  [[nodiscard]] std::optional<StatisticsMark> statistics() const;
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] Number number(const std::string& name) const;
  [[nodiscard]] double offset(const std::string& name) const;
  [[nodiscard]] Array field(const std::string& name, Range levels) const;

  /// Those of the entries that the list has.
  [[nodiscard]] Array list(const std::string& name, int piece,
                           Range entries = {0, INT32_MAX}) const;

 private:
  [[nodiscard]] NetcdfFile open(int piece) const;

  Path path_;
  CheckpointHeader header_;
};

}  // namespace slabflow::output
