#include "systems/hits/damage.hpp"

namespace riposte {

double resisted(double amount, const DamageType& type, std::span<const double> caster,
                std::span<const double> victim) {
  if (!type.resistance) return amount;
  double resistance = victim[index_of(*type.resistance)];
  if (type.penetration && resistance > 0)
    resistance = std::max(resistance - caster[index_of(*type.penetration)], 0.0);

  double left = amount - resistance;
  if (type.formula == Resisting::percent)
    left = amount * (type.constant - resistance) / type.constant;
  if (type.formula == Resisting::ratio) {
    const double share = type.constant / (type.constant + std::abs(resistance));
    left = amount * (resistance >= 0 ? share : 2 - share);
  }
  return std::max(left, amount * type.least);
}

}  // namespace riposte
