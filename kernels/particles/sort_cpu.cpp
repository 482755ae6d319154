#include <omp.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "kernels/particles/sort.hpp"

namespace slabflow {
namespace {

constexpr int digit_bits = 8;
constexpr unsigned digits = 1U << digit_bits;

/// How often each digit occurs in one thread's part; then where the next of each goes.
using Tally = std::array<int, digits>;

}  // namespace

std::size_t KeySorter::work_bytes(std::size_t /*capacity*/) {
  return omp_get_max_threads() * sizeof(Tally);
}

void KeySorter::sort(int count, int bits) {
  const std::span tallies(reinterpret_cast<Tally*>(work_.data()), work_.size() / sizeof(Tally));
  const std::int64_t parts = std::ssize(tallies);
  for (int shift = 0; shift < bits; shift += digit_bits) {
    const unsigned mask = (1U << std::min(digit_bits, bits - shift)) - 1;
    const auto for_items = [&](const char* label, const auto& visit) {
      for_each(label, parts, [&](std::int64_t part) {
        const std::int64_t end = count * (part + 1) / parts;
        for (std::int64_t n = count * part / parts; n < end; ++n) {
          visit(n, tallies[part][keys_[n] >> shift & mask]);
        }
      });
    };
    std::ranges::fill(tallies, Tally{});
    for_items("sort_count", [](std::int64_t /*n*/, int& tally) { ++tally; });
    int total = 0;
    for (unsigned digit = 0; digit < digits; ++digit) {
      for (Tally& tally : tallies) total += std::exchange(tally[digit], total);
    }
    for_items("sort_scatter", [&](std::int64_t n, int& next) {
      const int to = next++;
      other_keys_[to] = keys_[n];
      other_order_[to] = order_[n];
    });
    std::swap(keys_, other_keys_);
    std::swap(order_, other_order_);
  }
}

}  // namespace slabflow
