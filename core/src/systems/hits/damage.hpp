// How much a hit hurts.
#pragma once

#include "rules/numbers.hpp"

namespace riposte {

/// What is left of that much damage, after the victim's resistance to its type.
double resisted(double amount, const DamageType& type, std::span<const double> caster,
                std::span<const double> victim);

/// By the game's own rules, before any shield and not yet rounded. `amount` has been multiplied by
/// the caster's `damage_dealt`, and `numbers` has the victim as its target.
inline double usual_damage(double amount, std::optional<DamageTypeId> type, bool critical,
                           const Numbers& numbers) {
  if (critical) amount *= std::max(numbers.caster[index_of(AttributeId::critical_multiplier)], 0.0);
  if (type && amount > 0)
    amount = resisted(amount, numbers.game.damage_types[index_of(*type)], numbers.caster,
                      numbers.target);
  return amount * numbers.target[index_of(AttributeId::damage_taken)];
}

/// Rounds one of a series. `left_over` is what those before it have left, as in `Fractions`.
Health round_in_series(double amount, std::int16_t& left_over);

}  // namespace riposte
