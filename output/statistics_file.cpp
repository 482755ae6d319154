#include "output/statistics_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace slabflow::output {
namespace {

using Mode = NetcdfFile::Mode;

std::vector<double> times_of(const NetcdfFile& file) {
  std::vector<double> times(file.length("time"));
  if (!times.empty()) file.read_all("time", times.data());
  return times;
}

bool is_in_records(const NetcdfFile& file, const std::string& name) {
  const auto dimensions = file.dimensions(name);
  return !dimensions.empty() && dimensions.front() == "time";
}

void write_record(NetcdfFile& file, double time, const Record& record) {
  const auto index = static_cast<int>(file.length("time"));
  const Range entry{index, index + 1};
  file.write("time", entry, &time);
  for (const auto& variable : record) file.write(variable.name, entry, variable.values.data());
}

/// Before any of the record is written.
void check_fit(const NetcdfFile& file, const Path& path, const Record& record) {
  for (const auto& variable : record) {
    if (file.values_per_entry(variable.name) != variable.values.size() ||
        file.number(variable.name) != Number::float64) {
      fail("write", path, fmt::format("its {} has another shape or type", variable.name));
    }
  }
}

/// Copies the bytes from `begin` to the end of `records` records, and only then counts those.
void copy_records(const Descriptor& from, const Descriptor& to, const RecordLayout& layout,
                  std::size_t begin, std::size_t records) {
  from.read_blocks(begin, layout.end_of(records),
                   [&](std::size_t offset, std::string_view block) { to.write(offset, block); });
  write_record_count(to, records);
}

}  // namespace

StatisticsSurvey survey_statistics(const Path& path, double time) {
  const Descriptor bytes(path, O_RDONLY);
  const auto layout = read_record_layout(bytes, path);
  if (bytes.size() < layout.begin) fail("read", path, "it ends too early");
  const std::size_t whole = (bytes.size() - layout.begin) / layout.record_bytes;
  const NetcdfFile file(path, Mode::read);
  std::vector<double> times(std::min(whole, file.length("time")));
  if (!times.empty()) file.read("time", {0, static_cast<int>(times.size())}, times.data());
  // After a power cut the last records may be zeros, which is why the times must also rise.
  const auto last = std::ranges::adjacent_find(times, std::greater_equal());
  if (last != times.end()) times.erase(last + 1, times.end());
  const auto records = std::ranges::upper_bound(times, time) - times.begin();
  return {layout,
          times,
          {records, bytes.checksum(layout.begin, layout.end_of(records))},
          times.size() < file.length("time")};
}

StatisticsFile::StatisticsFile(Path path, double time, std::string title,
                               std::vector<Variable> axes, std::function<void()> before_restoring)
    : path_(std::move(path)),
      title_(std::move(title)),
      axes_(std::move(axes)),
      before_restoring_(std::move(before_restoring)) {
  if (!std::filesystem::exists(path_)) return;
  const auto survey = survey_statistics(path_, time);
  mark_ = survey.until_then;
  {
    const Draft draft(path_);
    copy_records(Descriptor(path_, O_RDONLY), Descriptor(draft.path(), O_WRONLY | O_CREAT),
                 survey.layout, 0, mark_.records);
    open_master(draft);
  }
  // Anew even if no record goes: a link may share the old file with a copy of the run.
  publish();
}

/// The master loses its name with `draft`.
void StatisticsFile::open_master(const Draft& draft) {
  master_.emplace(draft.path(), Mode::append);
  master_bytes_.emplace(draft.path(), O_RDONLY);
  layout_ = read_record_layout(*master_bytes_, path_);
}

void StatisticsFile::create(const Record& record) {
  const Draft draft(path_);
  NetcdfFile file(draft.path(), Mode::create_classic);
  file.add_time_and_title(title_, NetcdfFile::unlimited);
  for (const auto& axis : axes_) file.add_axis(axis);
  for (const auto& variable : record) {
    auto dimensions = variable.dimensions;
    dimensions.insert(dimensions.begin(), "time");
    file.add_variable(variable.name, Number::float64, dimensions, variable.units,
                      variable.long_name);
    file.set_real(variable.name, "_FillValue", std::numeric_limits<double>::quiet_NaN());
  }
  file.end_definitions();
  file.close();
  open_master(draft);
}

void StatisticsFile::publish() {
  Draft draft(path_);
  Descriptor file(draft.path(), O_WRONLY | O_CREAT);
  copy_records(*master_bytes_, file, layout_, 0, mark_.records);
  // It takes the place of records that a checkpoint may rely on.
  if (std::filesystem::exists(path_)) file.sync();
  stamp_ = file.stamp();
  file.close();
  draft.publish();
}

void StatisticsFile::append(double time, const Record& record) {
  if (!master_) create(record);
  check_fit(*master_, path_, record);
  write_record(*master_, time, record);
  master_->flush();
  const std::size_t begin = length();
  ++mark_.records;
  mark_.checksum = static_cast<std::int64_t>(
      crc32_combine(mark_.checksum, master_bytes_->checksum(begin, length()),
                    static_cast<z_off_t>(layout_.record_bytes)));
  if (!stamp_) {
    publish();
    return;
  }
  // A missing file is made here, and then differs like any other in its place.
  Descriptor file(path_, O_WRONLY | O_CREAT);
  if (file.stamp() != stamp_) {
    restore();
    return;
  }
  copy_records(*master_bytes_, file, layout_, begin, mark_.records);
  file.close();
  stamp_->size = length();
}

void StatisticsFile::restore() {
  before_restoring_();
  publish();
}

void StatisticsFile::keep() {
  if (stamp_ && Descriptor(path_, O_RDWR | O_CREAT).stamp() != stamp_) restore();
}

void StatisticsFile::keep_every_byte() {
  if (!stamp_) return;
  const Descriptor file(path_, O_RDWR | O_CREAT);
  if (file.stamp() != stamp_ ||
      file.checksum(0, length()) != master_bytes_->checksum(0, length())) {
    restore();
  }
}

History read_statistics(const Path& path, std::span<const std::string> names) {
  const NetcdfFile file(path, Mode::read);
  History history{times_of(file), {}};
  history.records.resize(history.times.size());
  for (const auto& name : names) {
    if (!file.has(name) || !is_in_records(file, name)) continue;
    Variable variable{name,
                      {},
                      file.text(name, "units"),
                      file.dimensions(name),
                      std::vector<double>(file.values_per_entry(name))};
    variable.dimensions.erase(variable.dimensions.begin());
    for (int index = 0; auto& record : history.records) {
      file.read(name, {index, index + 1}, variable.values.data());
      record.push_back(variable);
      ++index;
    }
  }
  return history;
}

}  // namespace slabflow::output
