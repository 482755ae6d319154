#include <cub/device/device_radix_sort.cuh>

#include "kernels/particles/sort.hpp"

namespace slabflow {

using Lists = cub::DoubleBuffer<std::uint32_t>;

std::size_t KeySorter::work_bytes(std::size_t capacity) {
  Lists keys;
  Lists order;
  std::size_t bytes = 0;
  check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, order, static_cast<int>(capacity)));
  return bytes;
}

void KeySorter::sort(int count, int bits) {
  if (count == 0 || bits == 0) return;
  Lists keys(keys_, other_keys_);
  Lists order(order_, other_order_);
  std::size_t bytes = work_.size();
  check(cub::DeviceRadixSort::SortPairs(work_.data(), bytes, keys, order, count, 0, bits,
                                        device().cuda_stream()));
  keys_ = keys.Current();
  other_keys_ = keys.Alternate();
  order_ = order.Current();
  other_order_ = order.Alternate();
}

}  // namespace slabflow
