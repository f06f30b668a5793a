// Reads a skill's numbers: a constant, a list by rank, a base plus ratios of attributes, or an
// expression.
#pragma once

#include <type_traits>

#include "config/fields.hpp"
#include "game_file/names.hpp"

namespace riposte {

enum class Measure : std::uint8_t { plain, whole, metres, degrees, time };

template <class Unit>
constexpr Measure measure_of() {
  if (std::is_same_v<Unit, Length> || std::is_same_v<Unit, Speed>) return Measure::metres;
  if (std::is_same_v<Unit, Angle>) return Measure::degrees;
  if (std::is_same_v<Unit, Duration>) return Measure::time;
  return std::is_same_v<Unit, double> ? Measure::plain : Measure::whole;
}

/// A text that starts with "=".
bool is_expression(const Node& node);
Formula read_formula(const Node& node, Measure measure, const Names& names);

template <class Unit>
void read(const Node& node, const Names& names, Scaled<Unit>& out) {
  static_cast<Formula&>(out) = read_formula(node, measure_of<Unit>(), names);
}

template <class Unit>
void read(const Node& node, const Names& names, std::optional<Scaled<Unit>>& out) {
  read(node, names, out.emplace());
}

/// The fields of a table that can hold formulas.
class ScaledFields : public Fields {
 public:
  ScaledFields(Node node, std::string_view section, const Names& known)
      : Fields(std::move(node), section), names(known) {}

  template <class T>
  void scaled(std::string_view key, T& out) {
    if (const auto found = find(key)) read(*found, names, out);
  }
  template <class T>
  void require_scaled(std::string_view key, T& out) {
    if (const auto found = require(key)) read(*found, names, out);
  }
  /// A Lua expression, which needs no "=".
  void condition(std::string_view key, Predicate& out);
  /// Reports each of those keys that is there, as out of place without `other`.
  void only_with(std::string_view other, std::initializer_list<std::string_view> keys);

  const Names& names;
};

}  // namespace riposte
