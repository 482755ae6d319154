#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace slabflow {

using Names = std::vector<std::string>;

constexpr bool is_digit(char c) {
  return '0' <= c && c <= '9';
}
constexpr bool is_letter(char c) {
  return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z');
}
constexpr bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_';
}
constexpr bool is_control(char c) {
  return static_cast<unsigned char>(c) < ' ' || c == '\x7f';
}

bool contains(const Names& names, std::string_view name);

/// `a, b, c`.
std::string joined(const Names& names, std::string_view separator = ", ");

/// The pieces between any of `separators`, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

std::string_view trimmed(std::string_view text, std::string_view blanks = " \t\r\n");

/// A user's text for a message: in backquotes, on one line and cut short.
std::string cited(std::string_view text);

/// The end of a message about a wrong name: the nearest valid one, and all of them if they are few.
std::string suggestion(std::string_view wrong, const Names& valid);

/// Throws InputError if the file cannot be read, is too large or is not text.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_megabytes);

}  // namespace slabflow
