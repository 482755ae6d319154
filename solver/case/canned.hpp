#pragma once

#include <string_view>
#include <vector>

namespace slabflow {

struct CannedText {
  std::string_view name;
  std::string_view text;
};

/// The files in cases/, which the build embeds.
std::vector<CannedText> canned_texts();

}  // namespace slabflow
