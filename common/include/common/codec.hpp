// Turns plain data into bytes that are the same on every platform, and back.
//
// A number is a varint, zigzagged if it is signed. A double is its bits, with the bytes reversed so
// that a round one is short. A list, an optional or a struct is a count and then that many values,
// so a struct can gain fields at its end. A variant is an index and a value.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "common/fields.hpp"

namespace riposte {

template <class Value>
auto tied(Value& value) {
  if constexpr (std::is_empty_v<Value>) {
    return std::tuple();
  } else if constexpr (requires { value.second; }) {
    return std::tie(value.first, value.second);
  } else {
    return fields_of(value);
  }
}

class Encoder {
 public:
  /// It appends.
  explicit Encoder(std::string& out) : out_(&out) {}

  template <class Value>
  void put(const Value& value) {
    write(value);
    flush();
  }

 private:
  template <class Value>
  void write(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      write(static_cast<std::underlying_type_t<Value>>(value));
    } else if constexpr (std::is_floating_point_v<Value>) {
      write_varint(__builtin_bswap64(std::bit_cast<std::uint64_t>(value)));
    } else if constexpr (std::is_unsigned_v<Value>) {
      write_varint(value);
    } else if constexpr (std::is_integral_v<Value>) {
      const std::uint64_t doubled = static_cast<std::uint64_t>(value) << 1U;
      write_varint(value < 0 ? ~doubled : doubled);
    } else if constexpr (std::ranges::range<Value>) {
      write_varint(value.size());
      for (const auto& item : value) write(item);
    } else {
      write_varint(std::tuple_size_v<decltype(tied(value))>);
      std::apply([&](const auto&... fields) { (write(fields), ...); }, tied(value));
    }
  }

  template <class Rep, class Period>
  void write(std::chrono::duration<Rep, Period> time) {
    write(time.count());
  }

  void write(const std::string& text) {
    write_varint(text.size());
    flush();
    *out_ += text;
  }

  template <class Tag, class Rep>
  void write(const Quantity<Tag, Rep>& quantity) {
    write(quantity.count);
  }

  template <class Value>
  void write(const std::optional<Value>& value) {
    write(value.has_value());
    if (value) write(*value);
  }

  template <class... Kinds>
  void write(const std::variant<Kinds...>& value) {
    write_varint(value.index());
    std::visit([&](const auto& kind) { write(kind); }, value);
  }

  void write_varint(std::uint64_t number) {
    constexpr std::size_t longest = 10;
    if (held_ + longest > buffer_.size()) [[unlikely]]
      flush();
    char* next = buffer_.data() + held_;
    for (; number >= 0x80; number >>= 7U) *next++ = static_cast<char>(number | 0x80U);
    *next++ = static_cast<char>(number);
    held_ = static_cast<std::size_t>(next - buffer_.data());
  }

  void flush() { out_->append(buffer_.data(), std::exchange(held_, 0)); }

  std::array<char, 512> buffer_{};  ///< A string takes single bytes slowly.
  std::size_t held_ = 0;
  std::string* out_;
};

struct AcceptAll {};

/// `Accept` is called with each value of a type that it takes, and says whether it makes sense.
template <class Accept = AcceptAll>
class Decoder {
 public:
  explicit Decoder(std::string_view bytes, Accept accept = {}) : rest_(bytes), accept_(accept) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  /// A field that the bytes lack keeps its value.
  template <class Value>
  [[nodiscard]] bool get(Value& value) {
    if constexpr (std::is_invocable_v<Accept, const Value&>) {
      return read(value) && accept_(std::as_const(value));
    } else {
      return read(value);
    }
  }

 private:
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

  /// Every value takes a byte at least, so a count alone cannot make it allocate.
  bool read_count(std::uint64_t& count) { return read_varint(count) && count <= rest_.size(); }

  template <class Value>
  bool read(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      std::underlying_type_t<Value> plain{};
      const bool whole = read(plain);
      value = Value{plain};
      return whole;
    } else if constexpr (std::is_floating_point_v<Value>) {
      std::uint64_t number = 0;
      const bool whole = read_varint(number);
      value = std::bit_cast<double>(__builtin_bswap64(number));
      return whole;
    } else if constexpr (std::is_integral_v<Value>) {
      std::uint64_t number = 0;
      if (!read_varint(number)) return false;
      if (std::is_signed_v<Value>) number = (number & 1U) != 0 ? ~(number >> 1U) : number >> 1U;
      value = static_cast<Value>(number);
      return static_cast<std::uint64_t>(value) == number;
    } else {
      std::uint64_t number = 0;
      if (!read_varint(number)) return false;
      const auto next = [&](auto& field) {
        return number == 0 || (std::exchange(number, number - 1) > 0 && get(field));
      };
      return std::apply([&](auto&... fields) { return (next(fields) && ...); }, tied(value)) &&
             number == 0;
    }
  }

  template <class Rep, class Period>
  bool read(std::chrono::duration<Rep, Period>& time) {
    Rep count = 0;
    const bool whole = read(count);
    time = std::chrono::duration<Rep, Period>(count);
    return whole;
  }

  bool read(std::string& text) {
    std::uint64_t size = 0;
    if (!read_count(size)) return false;
    text = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return true;
  }

  template <class Tag, class Rep>
  bool read(Quantity<Tag, Rep>& quantity) {
    return read(quantity.count);
  }

  template <class Value>
  bool read(std::optional<Value>& value) {
    bool present = false;
    value.reset();
    return read(present) && (!present || get(value.emplace(Value{})));
  }

  template <class Value>
  bool read(std::vector<Value>& list) {
    std::uint64_t count = 0;
    list.clear();
    bool whole = read_count(count);
    while (whole && list.size() < count) whole = get(list.emplace_back());
    return whole;
  }

  template <class Value, std::size_t size>
  bool read(std::array<Value, size>& list) {
    std::uint64_t count = 0;
    bool whole = read_count(count) && count <= size;
    for (std::size_t i = 0; whole && i < count; ++i) whole = get(list.at(i));
    return whole;
  }

  template <class Key, class Value, class Less>
  bool read(std::map<Key, Value, Less>& map) {
    std::vector<std::pair<Key, Value>> list;
    const bool whole = read(list);
    map = {std::move_iterator(list.begin()), std::move_iterator(list.end())};
    return whole;
  }

  template <class... Kinds>
  bool read(std::variant<Kinds...>& value) {
    std::uint64_t wanted = 0;
    std::uint64_t index = 0;
    return read_varint(wanted) &&
           ((index++ == wanted && get(value.template emplace<Kinds>())) || ...);
  }

  std::string_view rest_;
  Accept accept_;
};

template <class Value>
std::string to_bytes(const Value& value) {
  std::string bytes;
  Encoder(bytes).put(value);
  return bytes;
}

/// Empty unless the bytes are one whole value.
template <class Value, class Accept = AcceptAll>
std::optional<Value> from_bytes(std::string_view bytes, Accept accept = {}) {
  Value value{};
  Decoder decoder(bytes, accept);
  if (!decoder.get(value) || !decoder.at_end()) return std::nullopt;
  return value;
}

}  // namespace riposte
