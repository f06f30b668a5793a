// Takes numbers and texts off the front of bytes that may be damaged.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace riposte::storage {

/// Each read says whether it found a whole value.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  bool read_varint(std::uint64_t& number) {
    number = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const std::uint64_t byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      number |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return true;
    }
    return false;
  }

  /// A varint, zigzagged if it is signed. It must fit.
  template <class Integer>
  bool read_integer(Integer& value) {
    std::uint64_t number = 0;
    if (!read_varint(number)) return false;
    if (std::is_signed_v<Integer>) number = (number & 1U) != 0 ? ~(number >> 1U) : number >> 1U;
    value = static_cast<Integer>(number);
    return static_cast<std::uint64_t>(value) == number;
  }

  bool read_bytes(std::uint64_t size, std::string_view& bytes) {
    if (size > rest_.size()) return false;
    bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return true;
  }

  /// Behind its length.
  bool read_text(std::string_view& text) {
    std::uint64_t size = 0;
    return read_varint(size) && read_bytes(size, text);
  }

 private:
  std::string_view rest_;
};

}  // namespace riposte::storage
