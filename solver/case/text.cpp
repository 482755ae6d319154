#include "solver/case/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <numeric>
#include <system_error>
#include <utility>

#include "mesh/errors.hpp"

namespace slabflow {
namespace {

constexpr std::size_t max_cited = 80;
constexpr std::size_t max_listed = 16;

/// Insertions, deletions and replacements that turn one name into the other, in any case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t n = 1; n < row.size(); ++n) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[n - 1]) ? 0 : 1);
      diagonal = std::exchange(row[n], std::min({replaced, row[n] + 1, row[n - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool contains(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string joined(const Names& names, std::string_view separator) {
  std::string text;
  for (std::size_t n = 0; n < names.size(); ++n) text.append(n > 0 ? separator : "") += names[n];
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string_view trimmed(std::string_view text, std::string_view blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string cited(std::string_view text) {
  std::size_t end = std::min(text.size(), max_cited);
  const auto continues_a_character = [](char c) {
    return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
  };
  while (end > 0 && end < text.size() && continues_a_character(text[end])) --end;
  std::string shown(text.substr(0, end));
  std::ranges::replace_if(shown, is_control, ' ');
  return fmt::format("`{}{}`", shown, end < text.size() ? "..." : "");
}

std::string suggestion(std::string_view wrong, const Names& valid) {
  if (valid.empty()) return "this case has nothing to name here";
  if (valid.size() == 1) return fmt::format("the only choice is `{}`", valid.front());
  wrong = wrong.substr(0, max_cited);
  const auto nearest = std::ranges::min_element(
      valid, {}, [&](const std::string& name) { return edit_distance(wrong, name); });
  return fmt::format("the nearest is `{}`{}", *nearest,
                     valid.size() <= max_listed ? " (of " + joined(valid) + ")" : "");
}

std::string read_text_file(const std::filesystem::path& path, std::size_t max_megabytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 65536> block{};
  while (file) {
    file.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    if (text.size() > max_megabytes * 1'000'000) {
      throw InputError(fmt::format("{}: is over the limit of {} MB", path.string(), max_megabytes));
    }
  }
  if (!file.eof()) {
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(),
                                 std::generic_category().message(errno)));
  }
  if (text.contains('\0')) {
    throw InputError(fmt::format("{}: is binary or UTF-16; save it as UTF-8 text", path.string()));
  }
  return text;
}

}  // namespace slabflow
