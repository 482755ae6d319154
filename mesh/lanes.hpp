#pragma once

#include <bit>
#include <cmath>
#include <type_traits>
#include <utility>

#include "mesh/scalar.hpp"

namespace slabflow {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

/// The values of consecutive cells in one CPU register, with the arithmetic of a single number.
template <class Number, int Count = vector_bytes / sizeof(Number)>
class Lanes {
  using Vector [[gnu::vector_size(Count * sizeof(Number))]] = Number;
  using Unaligned [[gnu::vector_size(Count * sizeof(Number)), gnu::aligned(sizeof(Number))]] =
      Number;

 public:
  static constexpr int count = Count;

  Lanes() = default;

  template <class Other>
    requires std::is_arithmetic_v<Other>
  constexpr Lanes(Other value) : vector_(static_cast<Number>(value) - Vector{}) {}

  static Lanes load(const Number* from) { return Lanes(*reinterpret_cast<const Unaligned*>(from)); }

  void store(Number* to) const { *reinterpret_cast<Unaligned*>(to) = vector_; }

  void store_first(int lanes, Number* to) const {
#pragma GCC unroll 16
    for (int lane = 0; lane < Count - 1; ++lane) {
      if (lane < lanes) to[lane] = vector_[lane];
    }
  }

  /// 0, 1, 2 and so on.
  static Lanes numbered() {
    return from_each([](int lane) { return static_cast<Number>(lane); });
  }

  Number operator[](int lane) const { return vector_[lane]; }

  /// Lane n takes the value of lane `source(n)`, counted on into `next`.
  template <class Source>
  [[nodiscard]] Lanes permuted(Source /*source*/, Lanes next = {}) const {
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      return Lanes(__builtin_shufflevector(vector_, next.vector_, Source{}(Lane)...));
    }(std::make_integer_sequence<int, Count>{});
  }

  /// Each lane takes the value of the lane before it, and the first the last of `earlier`.
  [[nodiscard]] Lanes after(Lanes earlier) const {
    return earlier.permuted([](int lane) { return lane + Count - 1; }, *this);
  }

  struct Mask {
    decltype(Vector{} < Vector{}) bits;

    friend bool all(Mask mask) {
      return mask.template folded<Count / 2>(std::make_integer_sequence<int, Count>{})[0] != 0;
    }

    /// Each lane, joined with all those that are less than twice `Distance` away in its group.
    template <int Distance, int... Lane>
    [[nodiscard]] auto folded(std::integer_sequence<int, Lane...> lanes) const {
      const Mask pairs{bits & __builtin_shufflevector(bits, bits, (Lane ^ Distance)...)};
      if constexpr (Distance == 1) {
        return pairs.bits;
      } else {
        return pairs.template folded<Distance / 2>(lanes);
      }
    }
  };

  friend Lanes operator-(Lanes a) { return Lanes(-a.vector_); }
  friend Lanes operator+(Lanes a, Lanes b) { return Lanes(a.vector_ + b.vector_); }
  friend Lanes operator-(Lanes a, Lanes b) { return Lanes(a.vector_ - b.vector_); }
  friend Lanes operator*(Lanes a, Lanes b) { return Lanes(a.vector_ * b.vector_); }
  friend Lanes operator/(Lanes a, Lanes b) { return Lanes(a.vector_ / b.vector_); }
  friend Lanes& operator+=(Lanes& a, Lanes b) { return a = a + b; }
  friend Lanes& operator-=(Lanes& a, Lanes b) { return a = a - b; }
  friend Lanes& operator*=(Lanes& a, Lanes b) { return a = a * b; }
  friend Mask operator<(Lanes a, Lanes b) { return {a.vector_ < b.vector_}; }
  friend Mask operator>(Lanes a, Lanes b) { return {a.vector_ > b.vector_}; }
  friend Mask operator<=(Lanes a, Lanes b) { return {a.vector_ <= b.vector_}; }

  friend Lanes either(Mask first, Lanes a, Lanes b) {
    return Lanes(first.bits ? a.vector_ : b.vector_);
  }

  friend Lanes fabs(Lanes a) {
    return Lanes(std::bit_cast<Vector>(a.bits() & ~Lanes(-0.0).bits()));
  }

  friend Lanes binade(Lanes a) {
    return Lanes(std::bit_cast<Vector>(a.bits() & Lanes(INFINITY).bits()));
  }

  friend Lanes sqrt(Lanes a) {
    return from_each([&](int lane) { return std::sqrt(a[lane]); });
  }

 private:
  constexpr explicit Lanes(Vector vector) : vector_(vector) {}

  auto bits() const { return std::bit_cast<decltype(Mask::bits)>(vector_); }

  template <class Value>
  static Lanes from_each(const Value& value) {
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      return Lanes(Vector{value(Lane)...});
    }(std::make_integer_sequence<int, Count>{});
  }

  Vector vector_;
};

template <class Number, int Count>
struct ScalarOf<Lanes<Number, Count>> {
  using Type = Number;
};

}  // namespace slabflow
