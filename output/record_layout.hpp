#pragma once

#include <cstddef>

#include "output/files.hpp"

/// What the NetCDF library does not offer of its classic 64-bit-offset format. It cannot shorten a
/// file, and it reads zeros, without an error, from one that is cut short.
namespace slabflow::output {

/// Where the records lie: one after another, at the end of the file.
struct RecordLayout {
  std::size_t begin = 0;
  std::size_t record_bytes = 0;

  [[nodiscard]] std::size_t end_of(std::size_t records) const {
    return begin + records * record_bytes;
  }
};

/// Throws if the file, which messages call `path`, has no whole header of this format.
RecordLayout read_record_layout(const Descriptor& file, const Path& path);

/// Readers ignore what lies beyond this many records.
void write_record_count(const Descriptor& file, std::size_t records);

}  // namespace slabflow::output
