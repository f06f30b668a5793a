#include "systems/hits/damage.hpp"

#include "rules/numbers.hpp"

namespace riposte {
namespace {

double resisted(double amount, const DamageType& type, const DamageCase& hit) {
  if (!type.resistance) return amount;
  double resistance = hit.victim_attributes[index_of(*type.resistance)];
  if (type.penetration && resistance > 0)
    resistance = std::max(resistance - hit.caster_attributes[index_of(*type.penetration)], 0.0);

  double left = amount - resistance;
  if (type.formula == Resisting::percent)
    left = amount * (type.constant - resistance) / type.constant;
  if (type.formula == Resisting::ratio) {
    const double share = type.constant / (type.constant + std::abs(resistance));
    left = amount * (resistance >= 0 ? share : 2 - share);
  }
  return std::max(left, amount * type.least);
}

}  // namespace

Health work_out_damage(DamageCase hit, const Game& game) {
  const auto casters = [&](AttributeId id) {
    return std::max(hit.caster_attributes[index_of(id)], 0.0);
  };
  double amount = hit.raw * casters(AttributeId::damage_dealt);
  if (hit.critical) amount *= casters(AttributeId::critical_multiplier);
  if (hit.type && amount > 0)
    amount = resisted(amount, game.damage_types[index_of(*hit.type)], hit);
  hit.usual = Health(rounded(amount * hit.victim_attributes[index_of(AttributeId::damage_taken)],
                             max_health.count));
  return game.damage_function ? std::clamp(game.damage_function(hit), Health{}, max_health)
                              : hit.usual;
}

}  // namespace riposte
