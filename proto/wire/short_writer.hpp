// Encodes a short message straight to bytes, for those of which a tick has too many to go through
// protobuf's classes.
#pragma once

#include <array>

#include "wire/framing.hpp"

namespace riposte::wire {

constexpr std::uint64_t zigzag(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1U) ^ static_cast<std::uint64_t>(value >> 63U);
}

/// Of messages under 128 bytes whose fields are numbered under 16.
class ShortWriter {
 public:
  ShortWriter() = default;
  ShortWriter(const ShortWriter&) = delete;
  ShortWriter& operator=(const ShortWriter&) = delete;
  ~ShortWriter() = default;

  void put(int field, std::uint64_t value, bool even_if_zero = false) {
    if (value == 0 && !even_if_zero) return;
    *end_++ = static_cast<char>(field * 8);
    end_ = write_varint(end_, value);
  }
  void put_message(int field, const auto& put_fields) {
    *end_++ = static_cast<char>((field * 8) + 2);
    char* size = end_++;
    put_fields();
    *size = static_cast<char>(end_ - size - 1);
  }
  [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), end_}; }

 private:
  std::array<char, 128> bytes_;
  char* end_ = bytes_.data();
};

}  // namespace riposte::wire
