#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "mesh/errors.hpp"
#include "solver/case/reader.hpp"
#include "solver/case/text.hpp"

// An input is a case file, in which a line that starts with @ is a `--set` and one that starts with
// % is a `--grid`. It must be refused with InputError, or give settings that read back unchanged.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  // A made-up path must not be opened: soundings have their own fuzzer.
  if (input.contains("sounding")) return 0;

  std::string text;
  slabflow::Overrides overrides;
  for (const std::string_view line : slabflow::split(input, "\n")) {
    if (line.starts_with('@')) {
      overrides.set.emplace_back(line.substr(1));
    } else if (line.starts_with('%')) {
      overrides.grid = line.substr(1);
    } else {
      text.append(line) += '\n';
    }
  }

  std::string settings;
  try {
    settings = slabflow::parse_case(text, overrides).settings;
  } catch (const slabflow::InputError&) {
    return 0;
  }
  if (!slabflow::differences(settings, slabflow::parse_case(settings).settings).empty()) {
    std::abort();
  }
  return 0;
}
