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
  bool draft = false;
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
    members.push_back({path, number, !draft && !rank, draft});
  }
  // A kill between two removals must not leave a file that lacks its pieces.
  std::ranges::partition(members, &Member::whole);
  return members;
}

bool is_slice_name(std::string_view name) {
  const auto take_axis = [&](std::string_view axis) { return take_prefix(name, axis); };
  double position = 0;
  return (take_axis("slice_x_") || take_axis("slice_y_") || take_axis("slice_z_")) &&
         take_number(name, position) && name.empty();
}

/// In a folder that a link leads to, this file names the run that writes there.
Path owner_file(const Series& series) {
  return series.folder() / (".slabflow-" + series.name);
}

bool is_linked(const Series& series) {
  return fs::is_symlink(series.folder()) && fs::is_directory(series.folder());
}

/// Any other error than a lock that is taken is a file system without locks, which is no reason to
/// refuse a run.
bool try_lock(const Descriptor& file) {
  return ::flock(file.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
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

std::vector<Path> Series::files_from(std::int64_t first) const {
  std::vector<Path> files;
  for (const auto& member : members_of(*this)) {
    if (member.number >= first && !member.draft) files.push_back(member.path);
  }
  return files;
}

void Series::check_writable() const {
  if (!fs::exists(fs::symlink_status(folder()))) return;
  if (!fs::exists(folder())) {
    fail(
        "use", folder(),
        fmt::format("it is a link to {}, which is not there", fs::read_symlink(folder()).string()));
  }
  if (!fs::is_directory(folder())) fail("write to", folder(), "it is not a folder");
  if (::access(folder().c_str(), W_OK | X_OK) != 0) fail("write to", folder());
}

void Series::remove_if(const std::function<bool(std::int64_t)>& unwanted) const {
  for (const auto& member : members_of(*this)) {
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
  for (const auto& series : all_series()) check_link(series);
  for (const auto& file : run_files()) {
    if (fs::is_directory(fs::symlink_status(file))) fail("write", file, "it is a folder");
  }
}

void RunFolder::check_link(const Series& series) const {
  if (!is_linked(series)) return;
  const Path target = fs::canonical(series.folder());
  for (const Path& path : {target.parent_path(), Path(read_text(owner_file(series)))}) {
    std::error_code absent;
    if (path.empty() || fs::equivalent(path, path_, absent)) continue;
    if (!fs::equivalent(path / series.name, target, absent)) continue;
    const RunFolder other(path);
    if (!fs::exists(other.lock_file()) && !fs::exists(other.summary())) continue;
    fail("use", series.folder(),
         fmt::format("it is a link to files of the run in {}. Remove the link, or put a copy in "
                     "its place",
                     other.path().string()));
  }
}

void RunFolder::mark_linked_folders() const {
  for (const auto& series : all_series()) {
    if (!is_linked(series) || ::access(series.folder().c_str(), W_OK) != 0) continue;
    write_text(owner_file(series), path().native());
  }
}

void RunFolder::hold() {
  path_ = held_.emplace(path_, O_PATH | O_DIRECTORY).alias();
}

void RunFolder::lock() {
  if (lock_) return;
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) fail("write to", path_, error.message());
  // The folder's own lock outlasts the removal of the file, but not every file system has one.
  if (!try_lock(folder_lock_.emplace(path_, O_RDONLY)) ||
      !try_lock(lock_.emplace(lock_file(), O_RDWR | O_CREAT))) {
    folder_lock_.reset();
    lock_.reset();
    fail("write to", path_, "another run is writing there");
  }
}

void RunFolder::clear() const {
  const auto series = all_series();
  for (const auto& path : run_files()) {
    if (path != settings()) fs::remove(path);
  }
  // rmdir leaves a folder that holds a user's files, and a link to another disk.
  for (const auto& one : series) ::rmdir(one.folder().c_str());
}

}  // namespace slabflow::output
