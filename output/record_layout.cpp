#include "output/record_layout.hpp"

#include <arpa/inet.h>

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

namespace slabflow::output {
namespace {

using Word = std::array<char, 4>;

constexpr Word magic{'C', 'D', 'F', '\2'};

/// Walks through a header, which consists of big-endian words and of text padded to whole words.
class Header {
 public:
  Header(const Descriptor& file, const Path& path) : file_(file), path_(path) {
    if (word() != magic) refuse();
    word();  // the count of records
  }

  [[noreturn]] void refuse() const {
    fail("continue", path_, "it is no longer in the format that slabflow wrote");
  }

  std::size_t number() { return ntohl(std::bit_cast<std::uint32_t>(word())); }

  std::size_t offset() {
    const std::size_t high = number();
    return high << 32 | number();
  }

  std::size_t list_length() {
    word();  // what the list holds
    return number();
  }

  void skip_name() { skip(number()); }

  void skip_attributes() {
    constexpr std::array<std::size_t, 6> bytes_of_type{1, 1, 2, 4, 4, 8};
    for (std::size_t left = list_length(); left > 0; --left) {
      skip_name();
      const std::size_t type = number() - 1;
      if (type >= bytes_of_type.size()) refuse();
      skip(number() * bytes_of_type[type]);
    }
  }

 private:
  Word word() {
    Word bytes{};
    file_.read(position_, bytes);
    position_ += bytes.size();
    return bytes;
  }

  void skip(std::size_t bytes) { position_ += (bytes + 3) / 4 * 4; }

  const Descriptor& file_;
  const Path& path_;
  std::size_t position_ = 0;
};

}  // namespace

RecordLayout read_record_layout(const Descriptor& file, const Path& path) {
  Header header(file, path);
  std::optional<std::size_t> unlimited;
  for (std::size_t dimension = 0, count = header.list_length(); dimension < count; ++dimension) {
    header.skip_name();
    if (header.number() == 0) unlimited = dimension;
  }
  header.skip_attributes();

  RecordLayout layout;
  for (std::size_t left = header.list_length(); left > 0; --left) {
    header.skip_name();
    bool in_records = false;
    for (std::size_t rank = header.number(); rank > 0; --rank) {
      in_records |= header.number() == unlimited;
    }
    header.skip_attributes();
    header.number();  // the type
    const std::size_t bytes = header.number();
    const std::size_t begin = header.offset();
    if (!in_records) continue;
    if (layout.record_bytes == 0) layout.begin = begin;
    layout.record_bytes += bytes;
  }
  if (layout.record_bytes == 0) header.refuse();
  return layout;
}

void write_record_count(const Descriptor& file, std::size_t records) {
  const auto count = std::bit_cast<Word>(htonl(static_cast<std::uint32_t>(records)));
  file.write(magic.size(), {count.data(), count.size()});
}

}  // namespace slabflow::output
