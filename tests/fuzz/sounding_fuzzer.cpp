#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>

#include "mesh/errors.hpp"
#include "solver/case/sounding.hpp"

// An input must be refused with InputError, or give finite profiles on rising heights.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  slabflow::Sounding sounding;
  try {
    sounding =
        slabflow::parse_sounding({reinterpret_cast<const char*>(data), size}, "sounding", 500);
  } catch (const slabflow::InputError&) {
    return 0;
  }
  for (const auto& [field, z, values] : sounding.profiles) {
    if (z.empty() || z.size() != values.size() ||
        std::ranges::adjacent_find(z, std::greater_equal()) != z.end() ||
        !std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      std::abort();
    }
  }
  return 0;
}
