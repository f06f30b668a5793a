// Reads format 2. It refuses a tag that it does not know, so it never drops a later release's data.
#pragma once

#include <bit>
#include <vector>

#include "storage/byte_reader.hpp"
#include "storage/dictionary.hpp"
#include "storage/schema.hpp"

namespace riposte::storage {

class Decoder {
 public:
  /// Borrows both.
  Decoder(std::string_view bytes, const Dictionary& dictionary);

  /// Reads the next field into a value that still has its default. Unless it is an optional or a
  /// list, the field must be there.
  template <class Value>
  [[nodiscard]] bool get(Tag tag, Value& value) {
    return (is_a<Value, std::optional> || List<Value> || next_is(tag)) && read_field(tag, value);
  }

  [[nodiscard]] bool at_end() const { return key_ == end_of_bytes; }
  /// Call it at each point in the bytes where `Encoder::clear` was called.
  void forget_names();
  /// Whether it has met a name that the dictionary lacks, and read it as an id that no game has.
  [[nodiscard]] bool lacks_names() const { return !lacking_.empty(); }
  /// Those names, in the order in which it met them.
  [[nodiscard]] const std::vector<std::pair<NameKind, std::string>>& lacking() const {
    return lacking_;
  }

 private:
  // Both have tag 0, which no field has.
  static constexpr std::uint64_t end_of_bytes = 0;
  static constexpr std::uint64_t damaged_key = 1;

  [[nodiscard]] bool next_is(Tag tag) const {
    return key_ >> 3U == tag && key_ != key_of(tag, WireType::end);
  }

  /// A field that is absent keeps its value.
  template <class Value>
  bool read_field(Tag tag, Value& value) {
    if constexpr (is_a<Value, std::optional>) {
      return !next_is(tag) || read(value.emplace(typename Value::value_type{}));
    } else if constexpr (is_a<Value, CopyOnWrite>) {
      return !next_is(tag) || read(value.edit());
    } else if constexpr (List<Value>) {
      while (next_is(tag)) {
        if (!read_element(value)) return false;
      }
      return true;
    } else {
      return !next_is(tag) || read(value);
    }
  }

  template <class Container>
  bool read_element(Container& list) {
    if constexpr (requires { list.emplace_back(); }) {
      return read(list.emplace_back());
    } else if constexpr (requires { typename Container::mapped_type; }) {
      std::pair<typename Container::key_type, typename Container::mapped_type> entry{};
      return read(entry) && list.insert(std::move(entry)).second;
    } else {
      typename Container::key_type key{};
      return read(key) && list.insert(std::move(key)).second;
    }
  }

  /// The value whose key has just been read.
  template <class Value>
  bool read(Value& value) {
    if constexpr (NamedId<Value>) {
      std::uint32_t id = 0;
      const bool whole = read_id(kind_of(value), id);
      value = Value{id};
      return whole;
    } else if constexpr (std::is_enum_v<Value>) {
      std::underlying_type_t<Value> number{};
      const bool whole = read(number);
      value = Value{number};
      return whole;
    } else if constexpr (is_a<Value, std::chrono::duration>) {
      typename Value::rep count = 0;
      const bool whole = read(count);
      value = Value(count);
      return whole;
    } else if constexpr (is_a<Value, Quantity>) {
      return read(value.count);
    } else if constexpr (std::is_integral_v<Value>) {
      return type_is(WireType::varint) && bytes_.read_integer(value) && next_key();
    } else {
      const std::uint64_t end = key_of(static_cast<Tag>(key_ >> 3U), WireType::end);
      return type_is(WireType::begin) && next_key() && read_members(value) && key_ == end &&
             next_key();
    }
  }
  bool read(double& number);
  bool read(std::string& text);

  template <class Struct>
  bool read_members(Struct& value) {
    return [&]<class... Listed>(Fields<Listed...>) {
      return (read_field(Listed::tag, Listed::of(value)) && ...);
    }(FieldsOf<Struct>());
  }

  template <class Element, std::size_t size>
  bool read_members(std::array<Element, size>& list) {
    Tag tag = 0;
    return std::ranges::all_of(list, [&](Element& element) { return read_field(++tag, element); });
  }

  template <class... Kinds>
  bool read_members(std::variant<Kinds...>& value) {
    Tag tag = 0;
    bool whole = true;
    static_cast<void>(((next_is(++tag) && (whole = read_alternative<Kinds>(value), true)) || ...));
    return whole;
  }

  template <class Kind, class Variant>
  bool read_alternative(Variant& value) {
    Kind* usual = std::get_if<Kind>(&value);
    return read(usual != nullptr ? *usual : value.template emplace<Kind>());
  }

  [[nodiscard]] bool type_is(WireType type) const { return WireType(key_ & 7U) == type; }
  bool read_id(NameKind kind, std::uint32_t& id);
  /// Always true: whatever looks at a damaged key fails.
  bool next_key();

  ByteReader bytes_;
  const Dictionary* dictionary_;
  std::uint64_t key_ = end_of_bytes;
  std::array<std::vector<std::uint32_t>, name_kinds> spelt_;  ///< Ids, in order of first mention.
  std::vector<std::pair<NameKind, std::string>> lacking_;
};

}  // namespace riposte::storage
