// Encodes protobuf's fields straight to bytes, for the messages of which a tick has too many to go
// through protobuf's classes.
#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "wire/framing.hpp"

namespace riposte::wire {

constexpr std::uint64_t zigzag(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1U) ^ static_cast<std::uint64_t>(value >> 63U);
}

/// It keeps its memory when it is cleared.
class Writer {
 public:
  /// A number that is 0 is left out.
  [[gnu::always_inline]] void put(int field, std::uint64_t number) {
    if (number != 0) put_pair(key_of(field, false), number);
  }
  void put_always(int field, std::uint64_t number) { put_pair(key_of(field, false), number); }
  void put_bytes(int field, std::string_view bytes) {
    put_header(field, bytes.size());
    append(bytes);
  }
  /// What comes before `size` bytes to make them a field.
  void put_header(int field, std::size_t size) { put_pair(key_of(field, true), size); }
  void put_message(int field, const google::protobuf::MessageLite& message) {
    put_nested(field, [&] { append(message); });
  }
  /// A field that holds whatever `write` appends.
  void put_nested(int field, const auto& write) {
    put_header(field, 0);
    const std::size_t start = size_;
    write();
    if (size_ - start > 0x7F) {
      widen_length(start);
    } else {
      buffer_[start - 1] = static_cast<char>(size_ - start);
    }
  }
  // A repeated `sint32`, and a repeated `uint64`. An empty one is left out.
  void put_packed(int field, std::span<const std::int32_t> numbers);
  void put_packed(int field, std::span<const std::uint64_t> numbers);

  /// All of its fields.
  void append(const google::protobuf::MessageLite& message);
  [[gnu::always_inline]] void append(std::string_view bytes) {
    const std::size_t size = bytes.size();
    char* const out = room(size);
    size_ += size;
    // Most events are of this length, and a call would cost more than the copy.
    if (size >= 16 && size <= 32) {
      std::memcpy(out, bytes.data(), 16);
      std::memcpy(out + size - 16, bytes.data() + size - 16, 16);
    } else if (size > 0) {
      std::memcpy(out, bytes.data(), size);
    }
  }

  /// Good until the next change.
  [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// Takes back all past that many bytes.
  void truncate(std::size_t size) { size_ = size; }
  void clear() { size_ = 0; }

 private:
  static constexpr std::uint64_t key_of(int field, bool has_length) {
    return (static_cast<std::uint64_t>(field) << 3U) | (has_length ? 2U : 0U);
  }

  [[gnu::always_inline]] void put_pair(std::uint64_t key, std::uint64_t number) {
    keep_until(write_varint(write_varint(room(2 * max_varint_size), key), number));
  }
  /// Where that many more bytes can be written.
  [[gnu::always_inline]] char* room(std::size_t bytes) {
    if (size_ + bytes > buffer_.size()) [[unlikely]]
      grow(bytes);
    return buffer_.data() + size_;
  }
  void keep_until(const char* end) { size_ = static_cast<std::size_t>(end - buffer_.data()); }
  void grow(std::size_t bytes);
  /// Of the field whose content starts there, and for whose length one byte was left.
  void widen_length(std::size_t start);

  std::vector<char> buffer_;
  std::size_t size_ = 0;
};

}  // namespace riposte::wire
