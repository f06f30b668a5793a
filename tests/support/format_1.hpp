// Writes values as release 1 did, so that a digest which was pinned then still means the same.
#pragma once

#include "storage/v1/public_layouts.hpp"

namespace riposte::test {

class Format1Writer {
 public:
  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_floating_point_v<Value>) {
      put(__builtin_bswap64(std::bit_cast<std::uint64_t>(value)));
    } else if constexpr (std::is_signed_v<Value>) {
      const std::uint64_t doubled = static_cast<std::uint64_t>(value) << 1U;
      put(value < 0 ? ~doubled : doubled);
    } else if constexpr (std::is_scalar_v<Value>) {
      auto number = static_cast<std::uint64_t>(value);
      for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
      bytes += static_cast<char>(number);
    } else if constexpr (storage::is_a<Value, Quantity>) {
      put(value.count);
    } else if constexpr (storage::is_a<Value, std::optional>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (std::ranges::range<Value>) {
      put(value.size());
      for (const auto& element : value) put(element);
    } else {
      put(value, storage::v1::LayoutOf<Value>());
    }
  }

  std::string bytes;

 private:
  template <class Struct, auto... members>
  void put(const Struct& value, storage::v1::Layout<members...> /*layout*/) {
    put(sizeof...(members));
    (put(value.*members), ...);
  }

  template <class Variant, class... Kinds>
  void put(const Variant& value, storage::v1::Alternatives<Kinds...> /*layout*/) {
    put(value.index());
    ((std::holds_alternative<Kinds>(value) ? put(std::get<Kinds>(value)) : void()), ...);
  }
};

}  // namespace riposte::test
