#include "output/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace slabflow::output {

void fail(std::string_view action, const Path& path, std::string_view cause) {
  const auto text = cause.empty() ? std::generic_category().message(errno) : std::string(cause);
  throw std::runtime_error(fmt::format("cannot {} {}: {}", action, path.string(), text));
}

Descriptor::Descriptor(Path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", path_);
}

Descriptor::~Descriptor() {
  ::close(descriptor_);
}

std::size_t Descriptor::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail("read", path_);
  return status.st_size;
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

void Descriptor::reserve_more(std::size_t bytes) const {
  errno = ::posix_fallocate(descriptor_, size(), bytes);
  if (errno != 0) fail("write", path_);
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
}

Draft::~Draft() {
  ::unlink(path_.c_str());
}

void Draft::publish() {
  if (::rename(path_.c_str(), final_path_.c_str()) != 0) fail("write", final_path_);
}

void write_text(const Path& path, std::string_view text) {
  Draft draft(path);
  Descriptor(draft.path(), O_WRONLY | O_CREAT | O_TRUNC).write(0, text);
  draft.publish();
}

void UnsyncedFiles::add(const Path& path) {
  // A run without checkpoints must not remember every file for ever.
  constexpr std::size_t most = 4096;
  if (paths_.size() >= most) sync();
  paths_.insert(path);
  paths_.insert(path.parent_path());
}

void UnsyncedFiles::sync() {
  for (const auto& path : std::exchange(paths_, {})) {
    // Users may move finished output away while the run goes on.
    if (std::filesystem::exists(path)) Descriptor(path, O_RDONLY).sync();
  }
}

}  // namespace slabflow::output
