#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

/// Writing files so that a kill or a full disk never leaves half of one under its final name.
namespace slabflow::output {

using Path = std::filesystem::path;

/// The path as a user knows it: one that begins with `Descriptor::alias` is spelt out.
Path shown(const Path& path);

/// Throws "cannot <action> <path>: <cause>". Without a cause it reports `errno`.
[[noreturn]] void fail(std::string_view action, const Path& path, std::string_view cause = {});

/// An open POSIX file. Every failure throws, with the file's name.
class Descriptor {
 public:
  Descriptor(Path path, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  /// Changes when a name comes to mean another file, or the file another length.
  struct Stamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::size_t size = 0;

    bool operator==(const Stamp&) const = default;
  };

  [[nodiscard]] int get() const { return descriptor_; }

  /// A path to this file or folder that stays true when it is moved.
  [[nodiscard]] Path alias() const;

  [[nodiscard]] Stamp stamp() const;
  [[nodiscard]] std::size_t size() const { return stamp().size; }
  void read(std::size_t offset, std::span<char> bytes) const;
  void write(std::size_t offset, std::string_view bytes) const;

  /// Hands the bytes from `begin` to `end` to `take`, a block at a time, each with its offset.
  void read_blocks(std::size_t begin, std::size_t end,
                   const std::function<void(std::size_t, std::string_view)>& take) const;

  /// The CRC-32 of the bytes from `begin` to `end`. Many bytes are shared among threads.
  [[nodiscard]] std::uint32_t checksum(std::size_t begin, std::size_t end) const;

  /// A network file system may report a failed write only now.
  void close();

  /// Returns when the file, or the names in the folder, would outlast a power cut.
  void sync() const;
  void sync_file_system() const;

 private:
  Path path_;
  int descriptor_;
};

inline constexpr std::string_view draft_suffix = ".part";

/// A file under a temporary name, which is removed unless it is given its final one.
class Draft {
 public:
  explicit Draft(Path final_path);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  [[nodiscard]] const Path& path() const { return path_; }
  void publish();

 private:
  Path final_path_;
  Path path_;
};

/// Replaces the whole file at once.
void write_text(const Path& path, std::string_view text);

/// The whole file, or nothing if it cannot be read.
std::string read_text(const Path& path);

/// The files that a run has written. A checkpoint must wait for those not yet synced.
class UnsyncedFiles {
 public:
  void add(const Path& path);
  void sync();

  /// Those of all NetCDF and TOML files ever added that have since gone, or changed their length.
  /// VTK files are left to their collections.
  [[nodiscard]] std::vector<Path> altered() const;

 private:
  std::set<Path> paths_;
  std::unordered_map<std::string, std::uintmax_t> sizes_;
};

}  // namespace slabflow::output
