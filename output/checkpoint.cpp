#include "output/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "output/netcdf_fields.hpp"

namespace slabflow::output {
namespace {

constexpr std::int64_t format_version = 1;
constexpr auto global = NetcdfFile::global;

Path piece_path(const Path& path, int piece) {
  if (piece == 0) return path;
  return Path(path).replace_extension().concat(fmt::format("_r{}.nc", piece));
}

/// The line that should follow the first `size` bytes.
std::string trailer_for(const Descriptor& file, std::size_t size) {
  return fmt::format("slabflow crc32 {:08x}\n", file.checksum(0, size));
}

CheckpointHeader read_header(const NetcdfFile& file, const Path& path) {
  const auto version = file.integers("checkpoint_version").at(0);
  if (version != format_version) {
    fail("read", path,
         fmt::format("it has checkpoint format {}, and this slabflow reads format {}", version,
                     format_version));
  }
  return {file.text(global, "settings"),
          file.integers("steps").at(0),
          file.real(global, "time"),
          file.real(global, "step_limit"),
          file.real(global, "last_output_time"),
          file.integers("piece_levels")};
}

Array allocate_like(const NetcdfFile& file, const std::string& name, std::size_t entries) {
  Array array{
      name,   file.text(name, "units"), file.number(name), 1, entries * file.values_per_entry(name),
      nullptr};
  array.data = std::make_unique_for_overwrite<std::byte[]>(array.count * size_of(array.number));
  return array;
}

}  // namespace

CheckpointWriter::CheckpointWriter(const Path& path, int piece, const CheckpointHeader& header,
                                   const Lattice& lattice)
    : draft_(piece_path(path, piece)), file_(draft_.path(), NetcdfFile::Mode::create_netcdf4) {
  file_.set_text(global, "source", "slabflow " SLABFLOW_VERSION);
  file_.set_integers("checkpoint_version", std::array{format_version});
  file_.set_text(global, "settings", header.settings);
  file_.set_integers("steps", std::array{header.steps});
  file_.set_real(global, "time", header.time);
  file_.set_real(global, "step_limit", header.step_limit);
  file_.set_real(global, "last_output_time", header.last_output_time);
  file_.set_integers("piece_levels", header.piece_levels);
  file_.set_integers("piece", std::array{std::int64_t{piece}});
  const auto own = lattice.with_levels({static_cast<int>(header.piece_levels.at(piece)),
                                        static_cast<int>(header.piece_levels.at(piece + 1))});
  for (int axis = 0; axis < 3; ++axis) file_.add_axis(centre_axis(own, axis));
  file_.end_definitions();
}

void CheckpointWriter::add_field(const Array& array, double offset, int first_level) {
  if (first_level == 0) {
    file_.add_variable(array.name, array.number, {"z", "y", "x"}, array.units);
    file_.set_real(array.name, "add_offset", offset);
  }
  const auto levels = static_cast<int>(array.count / file_.values_per_entry(array.name));
  file_.write(array.name, {first_level, first_level + levels}, array.data.get());
}

void CheckpointWriter::add_list(const Array& array) {
  const auto dimension = array.name + "_count";
  file_.add_dimension(dimension, array.count);
  file_.add_variable(array.name, array.number, {dimension}, array.units);
  if (array.count > 0) file_.write_all(array.name, array.data.get());
}

void CheckpointWriter::add_statistics(const StatisticsMark& mark) {
  file_.set_integers("statistics", std::array{mark.records, mark.checksum});
}

void CheckpointWriter::finish() {
  file_.close();
  Descriptor bytes(draft_.path(), O_RDWR);
  bytes.write(bytes.size(), trailer_for(bytes, bytes.size()));
  bytes.close();
}

void CheckpointWriter::sync() {
  Descriptor(draft_.path(), O_RDONLY).sync();
  synced_ = true;
}

void CheckpointWriter::publish() {
  draft_.publish();
  if (synced_) Descriptor(draft_.path().parent_path(), O_RDONLY).sync();
}

void CheckpointReader::verify(const Path& path, int piece) {
  const auto file = piece_path(path, piece);
  const auto refuse = [&](std::string_view why) {
    throw DamagedCheckpoint(fmt::format("checkpoint {} {}", file.string(), why));
  };
  if (!std::filesystem::exists(file)) refuse("is missing");
  const Descriptor bytes(file, O_RDONLY);
  auto found = trailer_for(bytes, 0);
  if (bytes.size() < found.size()) refuse("is damaged: it is cut short");
  const auto size = bytes.size() - found.size();
  bytes.read(size, found);
  if (!found.starts_with("slabflow")) refuse("is damaged, or is none: it ends in no checksum");
  if (found != trailer_for(bytes, size)) refuse("is damaged: its checksum does not match");
}

CheckpointReader::CheckpointReader(Path path)
    : path_(std::move(path)), header_(read_header(open(0), path_)) {
  if (open(0).integers("piece").at(0) != 0) {
    fail("read", path_, "it is a later piece of a checkpoint; name the file without _r");
  }
}

NetcdfFile CheckpointReader::open(int piece) const {
  return {piece_path(path_, piece), NetcdfFile::Mode::read};
}

void CheckpointReader::verify_piece(int piece) const {
  verify(path_, piece);
  const auto file = open(piece);
  const auto path = piece_path(path_, piece);
  if (read_header(file, path) != header_ || file.integers("piece").at(0) != piece) {
    throw DamagedCheckpoint(
        fmt::format("checkpoint {} is damaged: it belongs to another checkpoint", path.string()));
  }
}

std::optional<StatisticsMark> CheckpointReader::statistics() const {
  const auto file = open(0);
  if (!file.has_attribute("statistics")) return std::nullopt;
  const auto numbers = file.integers("statistics");
  return StatisticsMark{numbers.at(0), numbers.at(1)};
}

bool CheckpointReader::has(const std::string& name) const {
  return open(0).has(name);
}

Number CheckpointReader::number(const std::string& name) const {
  return open(0).number(name);
}

double CheckpointReader::offset(const std::string& name) const {
  return open(0).real(name, "add_offset");
}

Array CheckpointReader::field(const std::string& name, Range levels) const {
  auto array = allocate_like(open(0), name, levels.count());
  const auto level_bytes = array.count / levels.count() * size_of(array.number);
  for (int piece = 0; piece < header_.pieces(); ++piece) {
    const auto first = static_cast<int>(header_.piece_levels[piece]);
    const int begin = std::max(levels.begin, first);
    const int end = std::min(levels.end, static_cast<int>(header_.piece_levels[piece + 1]));
    if (begin >= end) continue;
    auto* target = static_cast<std::byte*>(array.data.get()) + (begin - levels.begin) * level_bytes;
    open(piece).read(name, {begin - first, end - first}, target);
  }
  return array;
}

Array CheckpointReader::list(const std::string& name, int piece, Range entries) const {
  const auto file = open(piece);
  entries.end = std::clamp<std::size_t>(file.length(name + "_count"), entries.begin, entries.end);
  auto array = allocate_like(file, name, entries.count());
  if (array.count > 0) file.read(name, entries, array.data.get());
  return array;
}

}  // namespace slabflow::output
