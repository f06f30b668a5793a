// How much a hit hurts.
#pragma once

#include "rules/numbers.hpp"

namespace riposte {

/// What is left of that much damage, after the victim's resistance to its type.
double resisted(double amount, const DamageType& type, std::span<const double> caster,
                std::span<const double> victim);

/// By the game's own rules, and before any shield. `amount` has been multiplied by the caster's
/// `damage_dealt`, and `numbers` has the victim as its target.
inline Health usual_damage(double amount, std::optional<DamageTypeId> type, bool critical,
                           const Numbers& numbers) {
  if (critical) amount *= std::max(numbers.caster[index_of(AttributeId::critical_multiplier)], 0.0);
  if (type && amount > 0)
    amount = resisted(amount, numbers.game.damage_types[index_of(*type)], numbers.caster,
                      numbers.target);
  return Health(
      rounded(amount * numbers.target[index_of(AttributeId::damage_taken)], max_health.count));
}

}  // namespace riposte
