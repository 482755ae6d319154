#pragma once

#include <string>
#include <variant>
#include <vector>

#include "solver/compare/compare.hpp"
#include "solver/run/run.hpp"

namespace slabflow {

/// `--help` or `--version`.
struct PrintText {
  std::string text;
};

struct ListCases {};

struct CheckCase {
  RunRequest request;
};

using Command = std::variant<PrintText, ListCases, CheckCase, RunRequest, CompareRequest>;

/// Reads the words after the program's name. Throws InputError, and touches no file.
Command parse_command_line(std::vector<std::string> words);

}  // namespace slabflow
