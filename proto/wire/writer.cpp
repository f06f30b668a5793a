#include "wire/writer.hpp"

#include <algorithm>
#include <array>

namespace riposte::wire {
namespace {

constexpr std::size_t block_size = 64;

/// Nearly all take one byte or two, which a loop that the compiler vectorizes can work out.
char* write_block(char* out, std::span<const std::int32_t> numbers) {
  static_assert(std::endian::native == std::endian::little);
  // Each has its bytes in the low half, and how many they are in the high one.
  std::array<std::int32_t, block_size> encoded;  // NOLINT(*-member-init): all that is read is set.
  std::int32_t any = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::int32_t number = (numbers[i] << 1) ^ (numbers[i] >> 31);
    const std::int32_t low = number & 0x3FFF;
    encoded[i] = low + (low & 0x3F80) + 0x1'0000 + (low > 0x7F ? 0x1'0080 : 0);
    any |= number ^ low;
  }
  if (any != 0) {
    for (const std::int32_t number : numbers) out = write_varint(out, zigzag(number));
    return out;
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    std::memcpy(out, &encoded[i], sizeof(std::int32_t));
    out += encoded[i] >> 16;
  }
  return out;
}

}  // namespace

void Writer::append(const google::protobuf::MessageLite& message) {
  const std::size_t size = message.ByteSizeLong();
  message.SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(room(size)));
  size_ += size;
}

void Writer::put_packed(int field, std::span<const std::int32_t> numbers) {
  if (numbers.empty()) return;
  put_nested(field, [&] {
    char* end = room(numbers.size() * max_varint_size);
    for (std::size_t i = 0; i < numbers.size(); i += block_size)
      end = write_block(end, numbers.subspan(i, std::min(numbers.size() - i, block_size)));
    keep_until(end);
  });
}

void Writer::put_packed(int field, std::span<const std::uint64_t> numbers) {
  if (numbers.empty()) return;
  put_nested(field, [&] {
    char* end = room(numbers.size() * max_varint_size);
    for (const std::uint64_t number : numbers) end = write_varint(end, number);
    keep_until(end);
  });
}

void Writer::grow(std::size_t bytes) { buffer_.resize(std::max(size_ + bytes, 2 * size_)); }

void Writer::widen_length(std::size_t start) {
  const std::size_t length = size_ - start;
  const std::size_t more = varint_size(length) - 1;
  room(more);
  std::memmove(&buffer_[start + more], &buffer_[start], length);
  write_varint(&buffer_[start - 1], length);
  size_ += more;
}

}  // namespace riposte::wire
