// The one kind of number that a skill takes: a constant, a list by rank, a base plus ratios of
// attributes, or an expression.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "riposte/units.hpp"

namespace riposte {

/// Indexes a game's attributes. Its own come after these.
enum class AttributeId : std::uint32_t {
  max_health,
  health,          ///< Can only be read.
  missing_health,  ///< Can only be read.
  speed,           ///< Metres a second.
  attack_speed,    ///< Divides the times of a skill that is an attack.
  critical_chance,
  critical_multiplier,
  damage_dealt,
  damage_taken,
  healing_taken,
  detection,  ///< The metres within which it sees through stealth.
};

struct Attribute {
  std::string name;
  double usual = 0;  ///< For an archetype that does not say.
};

[[nodiscard]] std::vector<Attribute> built_in_attributes();

/// From rank 1. A higher rank takes the last, and an empty list is 0.
using ByRank = std::vector<double>;

/// Internal: indexes the one-line expressions of a game's scripts.
enum class ExpressionId : std::uint32_t {};
/// Internal: an expression that must hold. With none, it always does.
using Predicate = std::optional<ExpressionId>;

struct Ratio {
  AttributeId attribute{};
  ByRank per_point;
  bool of_target = false;                  ///< Or else of the caster.
  std::optional<ExpressionId> expression;  ///< Internal: its value stands for the attribute's.
};

/// Counts in the smallest step of its unit, such as millimetres or milliseconds.
struct Formula {
  ByRank base;
  std::vector<Ratio> ratios;
};

/// A formula with its unit. Its result is rounded, and held within the unit's limits.
template <class Unit>
struct Scaled : Formula {
  Scaled() = default;
  Scaled(Unit constant) : Formula{{count_of(constant)}} {}

 private:
  static double count_of(double number) { return number; }
  static double count_of(Duration time) { return static_cast<double>(time.count()); }
  template <class Tag, class Rep>
  static double count_of(Quantity<Tag, Rep> quantity) {
    return static_cast<double>(quantity.count);
  }
};

inline constexpr int max_rank = 1000;

}  // namespace riposte
