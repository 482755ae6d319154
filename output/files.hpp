#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <span>
#include <string_view>

/// Writing files so that a kill or a full disk never leaves half of one under its final name.
namespace slabflow::output {

using Path = std::filesystem::path;

/// Throws "cannot <action> <path>: <cause>". Without a cause it reports `errno`.
[[noreturn]] void fail(std::string_view action, const Path& path, std::string_view cause = {});

/// An open POSIX file. Every failure throws, with the file's name.
class Descriptor {
 public:
  Descriptor(Path path, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int get() const { return descriptor_; }
  [[nodiscard]] std::size_t size() const;
  void read(std::size_t offset, std::span<char> bytes) const;
  void write(std::size_t offset, std::string_view bytes) const;

  /// Lengthens the file by bytes that a full disk can no longer refuse.
  void reserve_more(std::size_t bytes) const;

  /// Returns when the file, or the names in the folder, would outlast a power cut.
  void sync() const;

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

/// The files that a checkpoint must wait for.
class UnsyncedFiles {
 public:
  void add(const Path& path);
  void sync();

 private:
  std::set<Path> paths_;
};

}  // namespace slabflow::output
