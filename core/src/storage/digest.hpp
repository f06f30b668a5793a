// A 64-bit digest of any stored value, which reads the same tags and names as its bytes do. It is 0
// for a default value, and a struct's is the sum of its fields', so a field that is not in use
// changes nothing, and one part of a struct can be digested without the rest.
#pragma once

#include <bit>
#include <string_view>

#include "base/random.hpp"
#include "storage/dictionary.hpp"
#include "storage/schema.hpp"

namespace riposte::storage {

template <class Struct>
concept Literal = requires { typename std::bool_constant<(Struct{}, true)>; };

class Digester {
 public:
  /// Borrows the dictionary.
  explicit Digester(const Dictionary& dictionary) : dictionary_(&dictionary) {}

  template <class Value>
  [[nodiscard]] std::uint64_t of(const Value& value) const {
    return against(value, Value{});
  }

  /// What that member, with that value, adds to its struct's digest.
  template <auto member, class Value>
  [[nodiscard, gnu::always_inline]] std::uint64_t of_member(const Value& value) const {
    using Struct = decltype(owner_of(member));
    constexpr Tag tag = tag_of<member>(FieldsOf<Struct>());
    using Stored = std::remove_cvref_t<decltype(std::declval<Struct>().*member)>;
    if constexpr (!std::is_same_v<Stored, Value>) {
      static_assert(std::is_same_v<Stored, std::optional<Value>>);
      return tagged<tag>(appended(0, of(value)));
    } else if constexpr (std::is_trivially_copyable_v<Value> && Literal<Struct>) {
      constexpr Value usual = Struct{}.*member;  // So that it is folded into the code.
      return tagged<tag>(against(value, usual));
    } else {
      return tagged<tag>(against(value, default_of<Struct>().*member));
    }
  }

  /// Of a list that has one more element.
  static constexpr std::uint64_t appended(std::uint64_t list, std::uint64_t element) {
    return mixed(list + element + 0x9E37'79B9'7F4A'7C15U, 0xD6E8'FEB8'6659'FD93U);
  }

 private:
  template <class Struct, class Value>
  static Struct owner_of(Value Struct::* member);

  /// It is 0 for 0 alone, since the key is odd.
  static constexpr std::uint64_t mixed(std::uint64_t value, std::uint64_t key) {
    return std::rotl(value * key, 32);
  }
  static constexpr std::uint64_t key_of_tag(Tag tag) { return scramble(tag) | 1U; }
  static constexpr std::uint64_t tagged(Tag tag, std::uint64_t digest) {
    return mixed(digest, key_of_tag(tag));
  }
  template <Tag tag>
  static constexpr std::uint64_t tagged(std::uint64_t digest) {
    constexpr std::uint64_t key = key_of_tag(tag);
    return mixed(digest, key);
  }

  template <class Value>
  [[nodiscard, gnu::always_inline]] std::uint64_t against(const Value& value,
                                                          const Value& usual) const {
    if constexpr (NamedId<Value>) {
      // A name always counts, since which one has the default id depends on the numbering.
      const auto id = static_cast<std::uint32_t>(value);
      const std::uint64_t name = dictionary_->digest_of(kind_of(value), id);
      return name != 0 ? name : id ^ static_cast<std::uint32_t>(usual);
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      return static_cast<std::uint64_t>(value) ^ static_cast<std::uint64_t>(usual);
    } else if constexpr (is_a<Value, Quantity>) {
      return against(value.count, usual.count);
    } else if constexpr (is_a<Value, std::chrono::duration>) {
      return against(value.count(), usual.count());
    } else if constexpr (std::is_floating_point_v<Value>) {
      // A product would lose most of what its sign and exponent say.
      return scramble(std::bit_cast<std::uint64_t>(value) ^ std::bit_cast<std::uint64_t>(usual));
    } else if constexpr (std::is_same_v<Value, std::string>) {
      return value == usual ? 0 : digest_of_text(value);
    } else if constexpr (is_a<Value, std::optional>) {
      return value ? appended(0, of(*value)) : 0;
    } else if constexpr (is_a<Value, CopyOnWrite>) {
      return value.untouched() ? 0 : of(*value);
    } else if constexpr (List<Value>) {
      std::uint64_t digest = 0;
      for (const auto& element : value) digest = appended(digest, of(element));
      return digest;
    } else {
      return of_members(value, usual);
    }
  }

  template <class Struct>
  [[nodiscard, gnu::always_inline]] std::uint64_t of_members(const Struct& value,
                                                             const Struct& usual) const {
    return of_fields(value, usual, FieldsOf<Struct>());
  }

  template <class Struct, class... Listed>
  [[nodiscard, gnu::always_inline]] std::uint64_t of_fields([[maybe_unused]] const Struct& value,
                                                            [[maybe_unused]] const Struct& usual,
                                                            Fields<Listed...> /*fields*/) const {
    return (std::uint64_t{0} + ... +
            tagged<Listed::tag>(against(Listed::of(value), Listed::of(usual))));
  }

  template <class Element, std::size_t size>
  [[nodiscard]] std::uint64_t of_members(const std::array<Element, size>& value,
                                         const std::array<Element, size>& usual) const {
    std::uint64_t digest = 0;
    for (Tag i = 0; i < size; ++i) digest += tagged(i + 1, against(value[i], usual[i]));
    return digest;
  }

  template <class... Kinds>
  [[nodiscard]] std::uint64_t of_members(const std::variant<Kinds...>& value,
                                         const std::variant<Kinds...>& usual) const {
    return std::visit(
        [&]<class Kind>(const Kind& kind) {
          const Kind* same = std::get_if<Kind>(&usual);
          return tagged(static_cast<Tag>(value.index() + 1),
                        same != nullptr ? against(kind, *same) : appended(0, of(kind)));
        },
        value);
  }

  const Dictionary* dictionary_;
};

}  // namespace riposte::storage
