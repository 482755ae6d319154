#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "output/files.hpp"
#include "output/host_data.hpp"
#include "output/netcdf_file.hpp"
#include "output/record_layout.hpp"

namespace slabflow::output {

/// By this a checkpoint knows the records that came before it.
struct StatisticsMark {
  std::int64_t records = 0;
  std::int64_t checksum = 0;  ///< the CRC-32 of their bytes

  bool operator==(const StatisticsMark&) const = default;
};

/// What a statistics file holds, seen from a time.
struct StatisticsSurvey {
  RecordLayout layout;
  std::vector<double> times;  ///< of the records that are whole
  StatisticsMark until_then;
  bool cut_short = false;  ///< the header counts more records than these
};

StatisticsSurvey survey_statistics(const Path& path, double time);

/// `statistics.nc`, in the classic format: its header counts a record only once the record is
/// written, so a kill or a full disk leaves a file that opens. The library writes to a master copy
/// without a name, from which the file is restored if it is moved, replaced or cut short.
class StatisticsFile {
 public:
  /// Goes on from the file, if it exists, with its records up to `time`. Otherwise the first
  /// record makes the file, on `axes`. `before_restoring` may save what stands in the file's place.
  StatisticsFile(Path path, double time, std::string title, std::vector<Variable> axes,
                 std::function<void()> before_restoring);

  void append(double time, const Record& record);

  /// Restores the file if it is another, or has another length, than at the last call.
  void keep();

  /// Restores the file if any byte has changed.
  void keep_every_byte();

  [[nodiscard]] const StatisticsMark& mark() const { return mark_; }

 private:
  void create(const Record& record);
  void open_master(const Draft& draft);
  void publish();
  void restore();
  [[nodiscard]] std::size_t length() const { return layout_.end_of(mark_.records); }

  Path path_;
  std::string title_;
  std::vector<Variable> axes_;
  std::function<void()> before_restoring_;
  std::optional<NetcdfFile> master_;
  std::optional<Descriptor> master_bytes_;
  RecordLayout layout_;
  StatisticsMark mark_;
  std::optional<Descriptor::Stamp> stamp_;  ///< of the named file, once there is one
};

struct History {
  std::vector<double> times;
  std::vector<Record> records;
};

/// The records of a statistics file, with those of `names` that it has.
History read_statistics(const Path& path, std::span<const std::string> names);

}  // namespace slabflow::output
