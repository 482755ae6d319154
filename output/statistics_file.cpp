#include "output/statistics_file.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstdint>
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

/// Checks that a record fits the file before any of it is written, and gives its size there.
std::size_t checked_size(const NetcdfFile& file, const Path& path, const Record& record) {
  std::size_t values = 1;
  for (const auto& variable : record) {
    if (file.values_per_entry(variable.name) != variable.values.size() ||
        file.number(variable.name) != Number::float64) {
      fail("write", path, fmt::format("its {} has another shape or type", variable.name));
    }
    values += variable.values.size();
  }
  return values * sizeof(double);
}

}  // namespace

StatisticsFile::StatisticsFile(Path path, double time, std::string title,
                               std::vector<Variable> axes)
    : path_(std::move(path)), title_(std::move(title)), axes_(std::move(axes)) {
  if (!std::filesystem::exists(path_)) return;
  drop_records_after(time);
  file_.emplace(path_, Mode::append);
}

void StatisticsFile::drop_records_after(double time) {
  NetcdfFile file(path_, Mode::read);
  const auto times = times_of(file);
  // After a power cut the last records may be zeros, which is why the times must also rise.
  std::uint32_t kept = 0;
  while (kept < times.size() && times[kept] <= time &&
         (kept == 0 || times[kept] > times[kept - 1])) {
    ++kept;
  }
  if (kept == times.size()) return;
  file.close();

  // The library cannot shorten a file. The format can: the magic number is followed by the count
  // of records, big-endian, and readers ignore what lies beyond them.
  const Descriptor bytes(path_, O_RDWR);
  std::array<char, 4> magic{};
  bytes.read(0, magic);
  if (magic != std::array{'C', 'D', 'F', '\2'}) {
    fail("continue", path_, "it is no longer in the format that slabflow wrote");
  }
  const auto count = std::bit_cast<std::array<char, 4>>(htonl(kept));
  bytes.write(magic.size(), {count.data(), count.size()});
}

void StatisticsFile::create(double time, const Record& record) {
  Draft draft(path_);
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
  checked_size(file, path_, record);
  write_record(file, time, record);
  file.close();
  draft.publish();
  file_.emplace(path_, Mode::append);
}

void StatisticsFile::append(double time, const Record& record) {
  if (!file_) {
    create(time, record);
    return;
  }
  // If the disk filled up in the middle of a record, the library would still count it.
  Descriptor(path_, O_RDWR).reserve_more(checked_size(*file_, path_, record));
  write_record(*file_, time, record);
  file_->flush();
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
