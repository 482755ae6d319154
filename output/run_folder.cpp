#include "output/run_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <set>

#include "output/netcdf_file.hpp"

namespace slabflow::output {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 5> extensions{".vtr", ".pvtr", ".vtp", ".pvtp", ".nc"};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

template <class Number>
bool take_number(std::string_view& text, Number& number) {
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  text = {stop, text.end()};
  return error == std::errc{};
}

std::vector<Path> entries_of(const Path& folder) {
  if (!fs::is_directory(folder)) return {};
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

struct Member {
  Path path;
  std::int64_t number = 0;
  bool whole = false;  ///< neither a piece nor a draft
};

/// The files whose names are exactly what `Series::file` gives.
std::vector<Member> members_of(const Series& series) {
  std::vector<Member> members;
  for (const auto& path : entries_of(series.folder())) {
    const auto file_name = path.filename().string();
    std::string_view name = file_name;
    const bool draft = take_suffix(name, draft_suffix);
    auto rest = name;
    std::int64_t number = 0;
    if (!take_prefix(rest, series.name + "_") || !take_number(rest, number)) continue;
    std::optional<int> rank;
    if (take_prefix(rest, "_r") && !take_number(rest, rank.emplace())) continue;
    if (std::ranges::find(extensions, rest) == extensions.end()) continue;
    if (series.file(number, rest, rank).filename() != name || fs::is_directory(path)) continue;
    members.push_back({path, number, !draft && !rank});
  }
  return members;
}

bool is_slice_name(std::string_view name) {
  const auto take_axis = [&](std::string_view axis) { return take_prefix(name, axis); };
  double position = 0;
  return (take_axis("slice_x_") || take_axis("slice_y_") || take_axis("slice_z_")) &&
         take_number(name, position) && name.empty();
}

}  // namespace

Path Series::file(std::int64_t number, std::string_view extension, std::optional<int> rank) const {
  const auto piece = rank ? fmt::format("_r{}", *rank) : "";
  return folder() / fmt::format("{}_{:08}{}{}", name, number, piece, extension);
}

std::vector<std::int64_t> Series::numbers() const {
  std::set<std::int64_t> found;
  for (const auto& member : members_of(*this)) {
    if (member.whole) found.insert(member.number);
  }
  return {found.begin(), found.end()};
}

void Series::remove_if(const std::function<bool(std::int64_t)>& unwanted) const {
  auto members = members_of(*this);
  // A kill between two removals must not leave a file that lacks its pieces.
  std::ranges::partition(members, &Member::whole);
  for (const auto& member : members) {
    if (unwanted(member.number)) fs::remove(member.path);
  }
}

// An absolute, normal path is one that NetCDF cannot mistake for a URL.
RunFolder::RunFolder(const Path& path) : path_(fs::weakly_canonical(fs::absolute(path))) {}

Series RunFolder::slice(int axis, double position) const {
  return {path_, fmt::format("slice_{}_{}", "xyz"[axis], position)};
}

bool RunFolder::is_marked() const {
  // A copy of a run may have lost the hidden file.
  return fs::exists(lock_file()) || !checkpoints().numbers().empty();
}

std::vector<Series> RunFolder::all_series() const {
  std::set<std::string> slices;
  for (const auto& path : entries_of(path_)) {
    const auto file_name = path.filename().string();
    std::string_view name = file_name;
    take_suffix(name, draft_suffix);
    take_suffix(name, ".pvd");
    if (is_slice_name(name)) slices.emplace(name);
  }
  std::vector<Series> series{checkpoints(), fields(), particles()};
  for (const auto& name : slices) series.push_back({path_, name});
  return series;
}

bool RunFolder::has_snapshots() const {
  return std::ranges::any_of(all_series(),
                             [](const Series& one) { return fs::exists(one.collection()); });
}

std::vector<Path> RunFolder::run_files() const {
  std::vector<Path> files;
  const auto add = [&](const Path& path) {
    for (const auto& name : {path, Path(path).concat(draft_suffix)}) {
      if (fs::exists(fs::symlink_status(name))) files.push_back(name);
    }
  };
  // In the order of removal: checkpoints go first, as they promise that all earlier output exists.
  for (const auto& series : all_series()) {
    if (series.name != checkpoints().name) add(series.collection());
    for (const auto& member : members_of(series)) files.push_back(member.path);
  }
  for (const auto& path : {statistics(), view(), summary(), settings()}) add(path);
  return files;
}

void RunFolder::check_writable() const {
  NetcdfFile::check_path(path_);
  auto existing = path_;
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (!fs::is_directory(existing)) {
    fail("write to", path_, fmt::format("{} is not a folder", existing.string()));
  }
  if (::access(existing.c_str(), W_OK | X_OK) != 0) fail("write to", path_);
}

void RunFolder::lock() {
  if (lock_) return;
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) fail("write to", path_, error.message());
  lock_.emplace(lock_file(), O_RDWR | O_CREAT);
  // Any other error is a file system without locks, which is no reason to refuse a run.
  if (::flock(lock_->get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    lock_.reset();
    fail("write to", path_, "another run is writing there");
  }
}

void RunFolder::clear() const {
  const auto series = all_series();
  for (const auto& path : run_files()) fs::remove(path);
  // rmdir leaves a folder that holds a user's files, and a link to another disk.
  for (const auto& one : series) ::rmdir(one.folder().c_str());
}

}  // namespace slabflow::output
