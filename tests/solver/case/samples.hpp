#pragma once

#include <filesystem>
#include <string>

#include "mesh/errors.hpp"
#include "solver/case/text.hpp"

namespace slabflow {

inline std::filesystem::path project_file(const std::string& path) {
  return std::filesystem::path(SLABFLOW_SOURCE) / path;
}

inline std::string sample_path(const std::string& name) {
  return project_file("tests/solver/case/data/" + name).string();
}

inline std::string sample_text(const std::string& name) {
  return read_text_file(sample_path(name), 1);
}

/// The five lines that every case needs.
inline const std::string least_case =
    "[grid]\ncells = [4, 4, 4]\nsize = [1000, 1000, 1000]\n[time]\nend = 100\n";

/// The message with which `read` refuses its input.
template <class Read>
std::string refusal(const Read& read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace slabflow
