#pragma once

#include <cstddef>
#include <cstdint>

#include "mesh/device.hpp"

namespace slabflow {

/// A stable radix sort of indices by keys: CUB's on a GPU. It neither allocates nor waits.
class KeySorter {
 public:
  static constexpr int bytes_per_item = 4 * sizeof(std::uint32_t);

  explicit KeySorter(std::size_t capacity = 0)
      : lists_("sort lists", 4 * capacity),
        work_("sort work space", work_bytes(capacity)),
        keys_(lists_.data()),
        other_keys_(keys_ + capacity),
        order_(other_keys_ + capacity),
        other_order_(order_ + capacity) {}

  [[nodiscard]] std::uint32_t* keys() const { return keys_; }
  [[nodiscard]] std::uint32_t* order() const { return order_; }

  /// Sorts both lists by the keys' lowest `bits`. They may be elsewhere afterwards.
  void sort(int count, int bits);

  /// The keys' memory, as room for eight bytes an item.
  [[nodiscard]] void* spare() const { return lists_.data(); }

  [[nodiscard]] std::size_t bytes() const {
    return lists_.size() * sizeof(std::uint32_t) + work_.size();
  }

 private:
  static std::size_t work_bytes(std::size_t capacity);

  DeviceArray<std::uint32_t> lists_;
  DeviceArray<char> work_;
  std::uint32_t* keys_;
  std::uint32_t* other_keys_;
  std::uint32_t* order_;
  std::uint32_t* other_order_;
};

}  // namespace slabflow
