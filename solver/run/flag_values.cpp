#include "solver/run/flag_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "mesh/errors.hpp"

namespace slabflow {
namespace {

// In the order of each enumeration.
constexpr std::array strategy_names{"recompute", "shared", "cooperative", "precompute"};
constexpr std::array launch_names{"stream", "graph", "persistent"};
constexpr std::array remainder_names{"guard", "split"};
constexpr std::array order_names{"none", "sorted"};
constexpr std::array sampling_names{"direct", "packed"};
constexpr std::array precision_names{"single", "double"};

[[noreturn]] void refuse(std::string_view flag, std::string_view text, std::string_view wanted) {
  throw InputError(fmt::format("{} takes {}, not '{}'", flag, wanted, text));
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

template <class Choice>
Choice choose(std::string_view flag, std::string_view text, std::span<const char* const> names) {
  const auto found = std::ranges::find(names, trimmed(text));
  if (found == names.end()) {
    const auto others = names.first(names.size() - 1);
    refuse(flag, text, fmt::format("{} or {}", fmt::join(others, ", "), names.back()));
  }
  return static_cast<Choice>(found - names.begin());
}

template <class Number>
std::optional<Number> read_number(std::string_view text) {
  text = trimmed(text);
  Number value{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || stop != text.end()) return std::nullopt;
  return value;
}

/// The numbers of "4x5x6"; none unless all are whole and above zero.
std::vector<int> read_extents(std::string_view text) {
  std::vector<int> extents;
  while (true) {
    const auto cross = text.find_first_of("xX");
    const auto extent = read_number<int>(text.substr(0, cross));
    if (!extent || *extent < 1) return {};
    extents.push_back(*extent);
    if (cross == std::string_view::npos) return extents;
    text.remove_prefix(cross + 1);
  }
}

}  // namespace

Strategy parse_strategy(std::string_view text) {
  return choose<Strategy>("--strategy", text, strategy_names);
}

Launch parse_launch(std::string_view text) {
  return choose<Launch>("--launch", text, launch_names);
}

Remainder parse_remainder(std::string_view text) {
  return choose<Remainder>("--remainder", text, remainder_names);
}

ParticleOrder parse_particle_order(std::string_view text) {
  return choose<ParticleOrder>("--particle-order", text, order_names);
}

ParticleSampling parse_particle_sampling(std::string_view text) {
  return choose<ParticleSampling>("--particle-sampling", text, sampling_names);
}

Precision parse_precision(std::string_view text) {
  return choose<Precision>("--precision", text, precision_names);
}

Block parse_block(std::string_view text) {
  const auto extents = read_extents(text);
  if (extents.empty() || extents.size() > 2) {
    refuse("--block", text, "thread counts in x and y, such as 32x8 or 256x1");
  }
  return {extents[0], extents.size() == 2 ? extents[1] : 1};
}

Cells parse_grid(std::string_view text) {
  const auto extents = read_extents(text);
  if (extents.size() != 3) {
    refuse("--grid", text,
           fmt::format("three cell counts from 1 to {}, such as 128x128x64", INT32_MAX));
  }
  return {extents[0], extents[1], extents[2]};
}

std::int64_t parse_count(std::string_view flag, std::string_view text, std::int64_t least,
                         std::int64_t most) {
  const auto count = read_number<std::int64_t>(text);
  if (!count || *count < least || *count > most) {
    refuse(flag, text, fmt::format("a whole number from {} to {}", least, most));
  }
  return *count;
}

double parse_seconds(std::string_view flag, std::string_view text) {
  const auto seconds = read_number<double>(text);
  if (!seconds || !std::isfinite(*seconds) || *seconds <= 0) {
    refuse(flag, text, "a number of seconds above zero");
  }
  return *seconds;
}

std::string flag_text(Strategy strategy) {
  return strategy_names.at(static_cast<std::size_t>(strategy));
}

std::string flag_text(Launch launch) {
  return launch_names.at(static_cast<std::size_t>(launch));
}

std::string flag_text(Remainder remainder) {
  return remainder_names.at(static_cast<std::size_t>(remainder));
}

std::string flag_text(ParticleOrder order) {
  return order_names.at(static_cast<std::size_t>(order));
}

std::string flag_text(ParticleSampling sampling) {
  return sampling_names.at(static_cast<std::size_t>(sampling));
}

std::string flag_text(Precision precision) {
  return precision_names.at(static_cast<std::size_t>(precision));
}

std::string flag_text(Block block) {
  return fmt::format("{}x{}", block.x, block.y);
}

std::string flag_text(const Cells& cells) {
  return fmt::format("{}", fmt::join(cells, "x"));
}

}  // namespace slabflow
