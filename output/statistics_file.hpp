#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "output/files.hpp"
#include "output/host_data.hpp"
#include "output/netcdf_file.hpp"

namespace slabflow::output {

/// `statistics.nc`, in the classic format: its header counts a record only once the record is
/// written, so a kill or a full disk leaves a file that opens.
class StatisticsFile {
 public:
  /// Goes on from the file, if it exists, with its records up to `time`. Otherwise the first
  /// record makes the file, on `axes`.
  StatisticsFile(Path path, double time, std::string title, std::vector<Variable> axes);

  void append(double time, const Record& record);

 private:
  void create(double time, const Record& record);
  void drop_records_after(double time);

  Path path_;
  std::string title_;
  std::vector<Variable> axes_;
  std::optional<NetcdfFile> file_;
};

struct History {
  std::vector<double> times;
  std::vector<Record> records;
};

/// The records of a statistics file, with those of `names` that it has.
History read_statistics(const Path& path, std::span<const std::string> names);

}  // namespace slabflow::output
