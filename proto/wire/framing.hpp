// Puts messages on a byte stream, each behind its length as a varint, and takes them off again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <google/protobuf/message_lite.h>
#include <bit>

namespace riposte::wire {

inline constexpr std::uint32_t protocol_version = 1;
inline constexpr std::size_t max_client_message = 4096;
inline constexpr std::size_t max_server_message = std::size_t{64} << 20U;
inline constexpr std::size_t map_piece_size = std::size_t{64} << 10U;

constexpr std::size_t varint_size(std::uint64_t value) {
  return (static_cast<std::size_t>(std::bit_width(value | 1U)) + 6) / 7;
}
/// Of a field that holds `size` bytes, and whose number is under 16.
constexpr std::size_t field_size(std::size_t size) { return 1 + varint_size(size) + size; }

/// Gives the end of what it wrote.
[[gnu::always_inline]] inline char* write_varint(char* out, std::uint64_t value) {
  // Most are of one or two bytes, and which of the two cannot be foreseen.
  if (value < (1U << 14U)) [[likely]] {
    const auto two = static_cast<unsigned>(value > 0x7F);
    out[0] = static_cast<char>((value & 0x7FU) | (two << 7U));
    out[1] = static_cast<char>(value >> 7U);
    return out + 1 + two;
  }
  *out++ = static_cast<char>(value | 0x80U);
  *out++ = static_cast<char>((value >> 7U) | 0x80U);
  for (value >>= 14U; value > 0x7F; value >>= 7U) *out++ = static_cast<char>(value | 0x80U);
  *out = static_cast<char>(value);
  return out + 1;
}
/// The room that `write_varint` needs.
inline constexpr std::size_t max_varint_size = 10;

void append_varint(std::string& out, std::uint64_t value);
void append_frame(std::string& out, const google::protobuf::MessageLite& message);
/// A frame that holds one field, whose number is under 16.
void append_frame(std::string& out, int field, std::string_view bytes);
/// A frame that holds one field: a message, and more of its fields that are already encoded. A
/// message's fields can come in any order.
void append_spliced_frame(std::string& out, int field, const google::protobuf::MessageLite& message,
                          std::string_view more);
/// What a message holds in that field, if it has no other and is short.
std::optional<std::string_view> sole_field(std::string_view message, int field);
[[nodiscard]] bool parse(std::string_view bytes, google::protobuf::MessageLite& message);

/// Keeps only bytes that have arrived: a length alone never makes it allocate.
class Deframer {
 public:
  explicit Deframer(std::size_t max_message) : max_message_(max_message) {}

  void feed(std::string_view bytes);
  /// The message, if those bytes are just one short frame and nothing is waiting before them. They
  /// then need not be fed.
  [[nodiscard]] std::optional<std::string_view> sole_message(std::string_view bytes) const;
  /// The next whole message, good until the next `feed`.
  std::optional<std::string_view> next();
  /// Whether it has met a length past the limit, after which it gives nothing more.
  [[nodiscard]] bool oversized() const { return oversized_; }

 private:
  std::size_t max_message_;
  std::string buffer_;
  std::size_t taken_ = 0;
  bool oversized_ = false;
};

}  // namespace riposte::wire
