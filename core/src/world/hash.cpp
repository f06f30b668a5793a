#include "world/hash.hpp"

#include <bit>
#include <ranges>

#include "world/fields.hpp"

namespace riposte {
namespace {

class Hasher {
 public:
  [[nodiscard]] std::uint64_t result() const { return scramble(hash_); }

  template <class Value>
  void add(const Value& value) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      hash_ = (std::rotl(hash_, 23) ^ static_cast<std::uint64_t>(value)) * 0x9E37'79B9'7F4A'7C15U;
    } else if constexpr (std::is_floating_point_v<Value>) {
      add(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::ranges::range<Value>) {
      add(value.size());
      for (const auto& item : value) add(item);
    } else if constexpr (!std::is_empty_v<Value>) {
      std::apply([&](const auto&... fields) { (add(fields), ...); }, fields_of(value));
    }
  }

  void add(char letter) { add(static_cast<std::uint8_t>(letter)); }
  void add(Duration time) { add(time.count()); }

  template <class Tag, class Rep>
  void add(const Quantity<Tag, Rep>& quantity) {
    add(quantity.count);
  }

  template <class Value>
  void add(const std::optional<Value>& value) {
    add(value.has_value());
    if (value) add(*value);
  }

  template <class... Kinds>
  void add(const std::variant<Kinds...>& value) {
    add(value.index());
    std::visit([&](const auto& kind) { add(kind); }, value);
  }

 private:
  std::uint64_t hash_ = 1;
};

}  // namespace

std::uint64_t hash_of(const State& state) {
  Hasher hasher;
  hasher.add(state);
  return hasher.result();
}

}  // namespace riposte
