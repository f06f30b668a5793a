// Gives each field of a stored struct a tag, by which the bytes name it. The members can then be
// renamed, reordered and added to. A tag is never used again, and a member's initializer is part of
// the format, since a field that has that value is left out.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "base/copy_on_write.hpp"
#include "base/members.hpp"
#include "riposte/units.hpp"
#include "storage/for_each.hpp"

namespace riposte::storage {

using Tag = std::uint32_t;

/// The low three bits of a field's key, as in protobuf. `protoc --decode_raw` can show the bytes.
enum class WireType : std::uint8_t { varint = 0, fixed64 = 1, text = 2, begin = 3, end = 4 };

constexpr std::uint64_t key_of(Tag tag, WireType type) {
  return (std::uint64_t{tag} << 3U) | static_cast<std::uint64_t>(type);
}

template <Tag field_tag, auto field_member>
struct Field {
  static constexpr Tag tag = field_tag;
  static auto& of(auto& owner) { return owner.*field_member; }
};

/// Its tag is its place among its struct's members, from 1.
template <std::size_t index>
struct NthField {
  static constexpr Tag tag = index + 1;
  static auto& of(auto& owner) { return std::get<index>(members_of(owner)); }
};

template <class... Listed>
struct Fields {
  static_assert(
      [] {
        const std::array<Tag, sizeof...(Listed) + 1> tags{0, Listed::tag...};
        return std::ranges::adjacent_find(tags, std::greater_equal()) == tags.end();
      }(),
      "tags must rise from 1");
};

template <std::size_t... index>
Fields<NthField<index>...> fields_in_order(std::index_sequence<index...> /*members*/) {
  return {};
}

template <class First, class Second>
Fields<Field<1, &std::pair<First, Second>::first>, Field<2, &std::pair<First, Second>::second>>
fields_of(const std::pair<First, Second>* value);

template <class Empty>
  requires std::is_empty_v<Empty>
Fields<> fields_of(const Empty* value);

template <class Struct>
using FieldsOf = decltype(fields_of(static_cast<const Struct*>(nullptr)));

/// 0 if the member is not among the fields.
template <auto member, class... Listed>
constexpr Tag tag_of(Fields<Listed...> /*fields*/) {
  return (0 + ... + (std::is_same_v<Listed, Field<Listed::tag, member>> ? Listed::tag : 0));
}

/// What a value of that type is until its fields are read.
template <class Value>
const Value& default_of() {
  static const Value value{};
  return value;
}

template <class Value, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

/// A vector, a set or a map, each of whose elements repeats the field's tag. An array is no list:
/// its elements are stored as a struct's fields are, with tags from 1.
template <class Value>
concept List = requires(Value list) { list.clear(); } && !std::same_as<Value, std::string>;

}  // namespace riposte::storage

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define RIPOSTE_TAG_OF(tag, name) tag
#define RIPOSTE_NAME_OF(tag, name) name
#define RIPOSTE_NAMED(Type, field) RIPOSTE_NAME_OF field
#define RIPOSTE_TAGGED(Type, field) \
  ::riposte::storage::Field<RIPOSTE_TAG_OF field, &Type::RIPOSTE_NAME_OF field>

/// Takes a struct, and `(tag, member)` for each member. Use it in the struct's own namespace.
/// The binding fails the build if a member is not listed.
#define RIPOSTE_FIELDS(Type, ...)                                                                \
  [[maybe_unused]] inline auto fields_of(const Type* listed) {                                   \
    [[maybe_unused]] const auto& [RIPOSTE_FOR_EACH(RIPOSTE_NAMED, Type, __VA_ARGS__)] = *listed; \
    return ::riposte::storage::Fields<RIPOSTE_FOR_EACH(RIPOSTE_TAGGED, Type, __VA_ARGS__)>();    \
  }
// NOLINTEND(bugprone-macro-parentheses)
