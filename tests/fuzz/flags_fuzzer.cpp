#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "mesh/errors.hpp"
#include "solver/cli/command_line.hpp"
#include "solver/run/flag_values.hpp"

namespace {

template <class Parse>
void check_round_trip(const std::string& word, Parse parse) {
  try {
    const auto value = parse(word);
    if (parse(slabflow::flag_text(value)) != value) std::abort();
  } catch (const slabflow::InputError&) {
    return;
  }
}

}  // namespace

// Words, one a line, must be refused with InputError or give values that print as they parse.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream lines(std::string(reinterpret_cast<const char*>(data), size));
  std::vector<std::string> words;
  for (std::string word; std::getline(lines, word);) {
    check_round_trip(word, slabflow::parse_grid);
    check_round_trip(word, slabflow::parse_block);
    check_round_trip(word, slabflow::parse_strategy);
    words.push_back(word);
  }
  try {
    slabflow::parse_command_line(words);
  } catch (const slabflow::InputError&) {
    return 0;
  }
  return 0;
}
