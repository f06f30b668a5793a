// Writes format 2, which docs/journal.md describes. Equal values give equal bytes on any platform.
#pragma once

#include <bit>
#include <string_view>
#include <vector>

#include "storage/dictionary.hpp"
#include "storage/schema.hpp"

namespace riposte::storage {

class Encoder {
 public:
  /// Borrows the dictionary.
  explicit Encoder(const Dictionary& dictionary) : dictionary_(&dictionary) {}

  /// Appends one field, even if it has its default value.
  template <class Value>
  void put(Tag tag, const Value& value) {
    write(tag, value, default_of<Value>(), Presence::always);
  }

  /// Good until the next change.
  [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }
  /// It also forgets which names it has spelt out, so what comes next can be read alone.
  void clear();

 private:
  enum class Presence : bool { unless_default, always };

  template <class Value>
  void write(Tag tag, const Value& value, const Value& usual, Presence presence) {
    [[maybe_unused]] const bool always = presence == Presence::always;
    if constexpr (NamedId<Value>) {
      write_id(tag, kind_of(value), static_cast<std::uint32_t>(value),
               value != usual ? Presence::always : presence);
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value> ||
                         is_a<Value, Quantity> || is_a<Value, std::chrono::duration>) {
      if (always || value != usual) write_number(tag, number_of(value));
    } else if constexpr (std::is_floating_point_v<Value>) {
      write_real(tag, value, usual, always);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      if (always || value != usual) write_text(tag, value);
    } else if constexpr (is_a<Value, std::optional>) {
      if (value) put(tag, *value);
    } else if constexpr (is_a<Value, CopyOnWrite>) {
      if (!value.untouched()) write(tag, *value, *usual, presence);
    } else if constexpr (List<Value>) {
      for (const auto& element : value) put(tag, element);
    } else {
      write_group(tag, value, usual, presence);
    }
  }

  void write_real(Tag tag, double value, double usual, bool always) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    if (always || bits != std::bit_cast<std::uint64_t>(usual)) write_fixed64(tag, bits);
  }

  template <class Value>
  void write_group(Tag tag, const Value& value, const Value& usual, Presence presence) {
    const std::size_t before = size_;
    append_varint(key_of(tag, WireType::begin));
    const std::size_t inside = size_;
    write_members(value, usual);
    if (size_ == inside && presence == Presence::unless_default) {
      size_ = before;
    } else {
      append_varint(key_of(tag, WireType::end));
    }
  }

  template <class Struct>
  void write_members(const Struct& value, const Struct& usual) {
    [&]<class... Listed>(Fields<Listed...>) {
      (write(Listed::tag, Listed::of(value), Listed::of(usual), Presence::unless_default), ...);
    }(FieldsOf<Struct>());
  }

  template <class Element, std::size_t size>
  void write_members(const std::array<Element, size>& value,
                     const std::array<Element, size>& usual) {
    for (Tag i = 0; i < size; ++i) write(i + 1, value[i], usual[i], Presence::unless_default);
  }

  /// The alternative's place is its tag, so a variant can grow only at its end.
  template <class... Kinds>
  void write_members(const std::variant<Kinds...>& value, const std::variant<Kinds...>& usual) {
    std::visit(
        [&]<class Kind>(const Kind& kind) {
          const Kind* same = std::get_if<Kind>(&usual);
          write(static_cast<Tag>(value.index() + 1), kind,
                same != nullptr ? *same : default_of<Kind>(),
                same != nullptr ? Presence::unless_default : Presence::always);
        },
        value);
  }

  template <class Value>
  static std::uint64_t number_of(Value value) {
    if constexpr (is_a<Value, Quantity>) {
      return number_of(value.count);
    } else if constexpr (is_a<Value, std::chrono::duration>) {
      return number_of(value.count());
    } else if constexpr (std::is_signed_v<Value>) {
      const std::uint64_t doubled = static_cast<std::uint64_t>(value) << 1U;
      return value < 0 ? ~doubled : doubled;
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  void write_number(Tag tag, std::uint64_t number);
  void write_fixed64(Tag tag, std::uint64_t bits);
  void write_text(Tag tag, std::string_view text);
  void write_id(Tag tag, NameKind kind, std::uint32_t id, Presence presence);
  void append_varint(std::uint64_t number);
  /// Where that many bytes can be written.
  char* make_room(std::size_t bytes);

  /// The names of one kind that have been spelt out.
  struct Spelt {
    std::vector<std::uint32_t> ids;     ///< In that order.
    std::vector<std::uint32_t> places;  ///< In `ids`, from 1, by id. 0 for the others.
  };

  const Dictionary* dictionary_;
  std::string buffer_;
  std::size_t size_ = 0;  ///< Of the buffer's used part.
  std::array<Spelt, name_kinds> spelt_;
};

}  // namespace riposte::storage
