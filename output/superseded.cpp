#include "output/superseded.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

namespace slabflow::output {

namespace fs = std::filesystem;

Superseded::Superseded(const RunFolder& folder) {
  std::vector parents{folder.path()};
  for (const auto& series : folder.all_series()) parents.push_back(series.folder());
  const auto is_taken = [&](const Path& parent) { return fs::exists(parent / name_); };
  int number = 0;
  do {
    name_ = fmt::format("superseded-{}", ++number);
  } while (std::ranges::any_of(parents, is_taken));
}

Path Superseded::place_for(const Path& file) {
  const Path folder = file.parent_path() / name_;
  std::error_code error;
  if (folders_.insert(folder).second) fs::create_directory(folder, error);
  if (error) fail("write to", folder, error.message());
  return *files_.insert(folder / file.filename()).first;
}

void Superseded::move_in(const Path& file) {
  std::error_code error;
  fs::rename(file, place_for(file), error);
  if (error) fail("move", file, error.message());
}

void Superseded::copy_in(const Path& file) {
  Draft draft(place_for(file));
  std::error_code error;
  fs::copy_file(file, draft.path(), error);
  if (error) fail("write", draft.path(), error.message());
  draft.publish();
}

void Superseded::discard() {
  for (const auto& file : std::exchange(files_, {})) ::unlink(file.c_str());
  for (const auto& folder : std::exchange(folders_, {})) ::rmdir(folder.c_str());
}

}  // namespace slabflow::output
