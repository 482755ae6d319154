#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace slabflow::output {

enum class Number : std::uint8_t { float32, float64, int64 };

constexpr std::size_t size_of(Number number) {
  return number == Number::float32 ? 4 : 8;
}

/// Values in host memory: components vary fastest, then x, y and z. Copies share the values, and
/// the memory goes back to its owner with the last copy, on any thread.
struct Array {
  std::string name;
  std::string units;
  Number number = Number::float64;
  int components = 1;
  std::size_t count = 0;  ///< of values, components included
  std::shared_ptr<void> data;

  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {static_cast<T*>(data.get()), count};
  }
};

/// One statistic at one time.
struct Variable {
  std::string name;
  std::string long_name;
  std::string units;
  /// Slowest first, without time: none, or from `z`, `z_face`, `wavenumber_x`, `wavenumber_y`.
  std::vector<std::string> dimensions;
  std::vector<double> values;  ///< NaN where there is nothing to sample
};

/// All statistics at one time. Every record of a run has the same variables.
using Record = std::vector<Variable>;

}  // namespace slabflow::output
