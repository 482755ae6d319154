#include "output/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <future>
#include <sstream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

namespace slabflow::output {
namespace {

constexpr std::string_view alias_prefix = "/proc/self/fd/";

}  // namespace

Path shown(const Path& path) {
  const std::string& text = path.native();
  if (!text.starts_with(alias_prefix)) return path;
  const auto rest = std::min(text.find('/', alias_prefix.size()), text.size());
  std::error_code error;
  auto target = std::filesystem::read_symlink(text.substr(0, rest), error);
  return error ? path : target.concat(text.substr(rest));
}

void fail(std::string_view action, const Path& path, std::string_view cause) {
  const auto text = cause.empty() ? std::generic_category().message(errno) : std::string(cause);
  throw std::runtime_error(fmt::format("cannot {} {}: {}", action, shown(path).string(), text));
}

Descriptor::Descriptor(Path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", path_);
}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void Descriptor::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail("write", path_);
}

Path Descriptor::alias() const {
  return fmt::format("{}{}", alias_prefix, descriptor_);
}

Descriptor::Stamp Descriptor::stamp() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail("read", path_);
  return {status.st_dev, status.st_ino, static_cast<std::size_t>(status.st_size)};
}

void Descriptor::read(std::size_t offset, std::span<char> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const auto count = ::pread(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    if (count <= 0) fail("read", path_, count == 0 ? "it ends too early" : "");
    done += count;
  }
}

void Descriptor::write(std::size_t offset, std::string_view bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const auto count = ::pwrite(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    if (count < 0) fail("write", path_);
    done += count;
  }
}

void Descriptor::read_blocks(std::size_t begin, std::size_t end,
                             const std::function<void(std::size_t, std::string_view)>& take) const {
  constexpr std::size_t fits_the_cache = 1 << 18;
  std::string block(std::min(end - begin, fits_the_cache), '\0');
  for (std::size_t offset = begin; offset < end; offset += block.size()) {
    block.resize(std::min(block.size(), end - offset));
    read(offset, block);
    take(offset, block);
  }
}

std::uint32_t Descriptor::checksum(std::size_t begin, std::size_t end) const {
  constexpr std::size_t least_share = 1 << 23;
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  const std::size_t share = std::max(least_share, (end - begin) / threads + 1);
  std::vector<std::future<uLong>> parts;
  for (std::size_t first = begin; first < end; first += share) {
    parts.push_back(std::async(first == begin ? std::launch::deferred : std::launch::async, [=,
                                                                                             this] {
      uLong sum = 0;
      read_blocks(first, std::min(first + share, end), [&](std::size_t, std::string_view block) {
        sum = crc32_z(sum, reinterpret_cast<const Bytef*>(block.data()), block.size());
      });
      return sum;
    }));
  }
  uLong sum = 0;
  for (std::size_t first = begin; auto& part : parts) {
    sum = crc32_combine(sum, part.get(), static_cast<z_off_t>(std::min(share, end - first)));
    first += share;
  }
  return static_cast<std::uint32_t>(sum);
}

void Descriptor::sync_file_system() const {
  if (::syncfs(descriptor_) != 0) fail("write", path_);
}

void Descriptor::sync() const {
  // EINVAL: a file system that has nothing to sync for a folder.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail("write", path_);
}

Draft::Draft(Path final_path)
    : final_path_(std::move(final_path)), path_(Path(final_path_).concat(draft_suffix)) {
  std::error_code error;
  std::filesystem::create_directories(path_.parent_path(), error);
  if (error) fail("write", final_path_, error.message());
  // What a killed run left here may be a link, or shared with a copy of the run.
  ::unlink(path_.c_str());
}

Draft::~Draft() {
  ::unlink(path_.c_str());
}

void Draft::publish() {
  if (::rename(path_.c_str(), final_path_.c_str()) != 0) fail("write", final_path_);
}

void write_text(const Path& path, std::string_view text) {
  Draft draft(path);
  Descriptor file(draft.path(), O_WRONLY | O_CREAT | O_TRUNC);
  file.write(0, text);
  file.close();
  draft.publish();
}

std::string read_text(const Path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void UnsyncedFiles::add(const Path& path) {
  paths_.insert(path);
  paths_.insert(path.parent_path());
  if (path.extension() != ".nc" && path.extension() != ".toml") return;
  std::error_code gone_already;
  sizes_[path.native()] = std::filesystem::file_size(path, gone_already);
}

void UnsyncedFiles::sync() {
  constexpr std::size_t too_many_to_wait_for_each = 4096;
  const bool in_bulk = paths_.size() >= too_many_to_wait_for_each;
  for (const auto& path : std::exchange(paths_, {})) {
    try {
      if (!in_bulk) Descriptor(path, O_RDONLY).sync();
      if (in_bulk && is_directory(path)) Descriptor(path, O_RDONLY).sync_file_system();
    } catch (const std::runtime_error&) {
      // Users may move finished output away while the run goes on.
      if (std::filesystem::exists(path)) throw;
    }
  }
}

std::vector<Path> UnsyncedFiles::altered() const {
  std::vector<Path> found;
  for (const auto& [path, size] : sizes_) {
    std::error_code gone;
    if (std::filesystem::file_size(path, gone) != size || gone) found.emplace_back(path);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace slabflow::output
