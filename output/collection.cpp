#include "output/collection.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace slabflow::output {
namespace {

constexpr std::string_view head =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
constexpr std::string_view foot = "\n  </Collection>\n</VTKFile>\n";

std::string entry_of(const Frame& frame) {
  return fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n", frame.time,
                     xml_escaped(frame.file));
}

}  // namespace

Collection::Collection(const Series& series, std::int64_t step, double time, Notify notify)
    : path_(series.collection()), notify_(std::move(notify)), frames_(read_pvd(path_)) {
  std::erase_if(frames_, [&](const Frame& frame) { return frame.time > time; });
  const auto adopted = adopt_unlisted(series, step);
  if (!frames_.empty() || exists(path_)) save();
  if (adopted > 0) {
    notify_(fmt::format("{} lacked {} of the run's frames, and lists them again",
                        path_.filename().string(), adopted));
  }
}

Collection::~Collection() {
  if (frames_.empty() || failed_) return;
  try {
    if (!file_agrees(0, text_.size())) restore();
  } catch (const std::exception& error) {
    notify_(error.what());
  }
}

void Collection::add(double time, const Path& file) {
  frames_.push_back({time, file.lexically_relative(path_.parent_path())});
  failed_ = true;
  list_newest();
  failed_ = false;
}

void Collection::list_newest() {
  if (frames_.size() == 1) return save();
  const auto previous = entry_of(frames_[frames_.size() - 2]);
  auto entry = entry_of(frames_.back());
  const auto end = blank_ + entry.size();
  if (!file_agrees(blank_ - previous.size(), std::min(end, text_.size()))) return restore();
  if (end + foot.size() > text_.size()) return save();

  // A kill can cut a write short. Without its `<` an entry is mere text, so that byte goes last.
  const auto start = std::exchange(blank_, end);
  text_.replace(start, entry.size(), entry);
  const auto bracket = entry.find('<');
  entry[bracket] = ' ';
  const Descriptor list(path_, O_WRONLY | O_CREAT);
  list.write(start, entry);
  list.write(start + bracket, "<");
}

std::size_t Collection::adopt_unlisted(const Series& series, std::int64_t step) {
  const auto listed = frames_.size();
  std::set<Path> known;
  for (const auto& frame : frames_) known.insert(frame.file);
  for (const auto number : series.numbers()) {
    if (number > step) break;
    for (const auto* extension : {".vtr", ".pvtr", ".vtp", ".pvtp"}) {
      const auto path = series.file(number, extension);
      const auto file = path.lexically_relative(path_.parent_path());
      if (!known.contains(file) && exists(path)) frames_.push_back({time_of(path), file});
    }
  }
  std::ranges::stable_sort(frames_, {}, &Frame::time);
  return frames_.size() - listed;
}

/// Whether the file has the right length, and the right bytes in this range.
bool Collection::file_agrees(std::size_t begin, std::size_t end) const {
  try {
    const Descriptor list(path_, O_RDONLY);
    std::string found(end - begin, '\0');
    list.read(begin, found);
    return list.size() == text_.size() && text_.compare(begin, found.size(), found) == 0;
  } catch (const std::runtime_error&) {
    return false;
  }
}

/// The room for entries doubles, so all saves together write a few times the final length.
void Collection::save() {
  text_ = head;
  for (const auto& frame : frames_) text_ += entry_of(frame);
  blank_ = text_.size();
  text_.resize(std::bit_ceil(blank_), ' ');
  text_ += foot;
  write_text(path_, text_);
}

void Collection::restore() {
  save();
  notify_(fmt::format("{} was moved or changed during the run, and has been written again",
                      path_.filename().string()));
}

}  // namespace slabflow::output
