// Frozen. Reads format 1, in which a value is known only by its place.
//
// A number is a varint, zigzagged if it is signed. A double is a varint of its bits, with the bytes
// reversed. A list, an optional or a struct is a count and then that many values. A variant is an
// index and a value. An id is its number, as release 1 numbers a game's lists.
#pragma once

#include <bit>
#include <map>
#include <vector>

#include "storage/byte_reader.hpp"
#include "storage/schema.hpp"

namespace riposte::storage::v1 {

/// Lets a template find a layout that is declared after it.
struct Format {};

template <auto... members>
struct Layout {};
template <class... Kinds>
struct Alternatives {};

template <class First, class Second>
Layout<&std::pair<First, Second>::first, &std::pair<First, Second>::second> layout_of(
    Format format, const std::pair<First, Second>* value);

template <class Empty>
  requires std::is_empty_v<Empty>
Layout<> layout_of(Format format, const Empty* value);

template <class Value>
using LayoutOf = decltype(layout_of(Format(), static_cast<const Value*>(nullptr)));

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] bool at_end() const { return bytes_.left() == 0; }

  template <class Value>
  [[nodiscard]] bool get(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      std::underlying_type_t<Value> number{};
      const bool whole = get(number);
      value = Value{number};
      return whole;
    } else if constexpr (is_a<Value, std::chrono::duration>) {
      typename Value::rep count = 0;
      const bool whole = get(count);
      value = Value(count);
      return whole;
    } else if constexpr (is_a<Value, Quantity>) {
      return get(value.count);
    } else if constexpr (std::is_integral_v<Value>) {
      return bytes_.read_integer(value);
    } else {
      return read(value, LayoutOf<Value>());
    }
  }

  [[nodiscard]] bool get(double& number) {
    std::uint64_t reversed = 0;
    const bool whole = bytes_.read_varint(reversed);
    number = std::bit_cast<double>(__builtin_bswap64(reversed));
    return whole;
  }

  [[nodiscard]] bool get(std::string& text) {
    std::string_view bytes;
    const bool whole = bytes_.read_text(bytes);
    text = bytes;
    return whole;
  }

  template <class Value>
  [[nodiscard]] bool get(std::optional<Value>& value) {
    bool present = false;
    return get(present) && (!present || get(value.emplace(Value{})));
  }

  template <class Value>
  [[nodiscard]] bool get(std::vector<Value>& list) {
    std::uint64_t count = 0;
    // Every value takes a byte at least, so a count alone cannot make it allocate.
    bool whole = bytes_.read_varint(count) && count <= bytes_.left();
    while (whole && list.size() < count) whole = get(list.emplace_back());
    return whole;
  }

  template <class Value, std::size_t size>
  [[nodiscard]] bool get(std::array<Value, size>& list) {
    std::uint64_t count = 0;
    bool whole = bytes_.read_varint(count) && count <= size;
    for (std::size_t i = 0; whole && i < count; ++i) whole = get(list.at(i));
    return whole;
  }

  template <class Key, class Value>
  [[nodiscard]] bool get(std::map<Key, Value>& map) {
    std::vector<std::pair<Key, Value>> list;
    const bool whole = get(list);
    map = {std::move_iterator(list.begin()), std::move_iterator(list.end())};
    return whole;
  }

 private:
  template <class Struct, auto... members>
  bool read(Struct& value, Layout<members...> /*layout*/) {
    std::uint64_t count = 0;
    [[maybe_unused]] std::uint64_t place = 0;
    return bytes_.read_varint(count) && count <= sizeof...(members) &&
           ((place++ >= count || get(value.*members)) && ...);
  }

  template <class Variant, class... Kinds>
  bool read(Variant& value, Alternatives<Kinds...> /*layout*/) {
    std::uint64_t wanted = 0;
    std::uint64_t index = 0;
    return bytes_.read_varint(wanted) &&
           ((index++ == wanted && get(value.template emplace<Kinds>())) || ...);
  }

  ByteReader bytes_;
};

}  // namespace riposte::storage::v1

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define RIPOSTE_V1_MEMBER(Type, name) &Type::name

// Each takes a type, and its members or alternatives in their stored order. Use them in `v1`.
#define RIPOSTE_V1_LAYOUT(Type, ...)                                                     \
  [[maybe_unused]] inline Layout<RIPOSTE_FOR_EACH(RIPOSTE_V1_MEMBER, Type, __VA_ARGS__)> \
  layout_of(Format, const Type*) {                                                       \
    return {};                                                                           \
  }
#define RIPOSTE_V1_VARIANT(Type, ...) Alternatives<__VA_ARGS__> layout_of(Format, const Type*);
// NOLINTEND(bugprone-macro-parentheses)
