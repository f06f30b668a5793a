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

Health round_in_series(double amount, std::int16_t& left_over) {
  constexpr double parts = 60'000;
  const Health alone(rounded(amount, max_health.count));
  if (amount <= 0 || amount >= static_cast<double>(max_health.count) ||
      amount == static_cast<double>(alone.count))
    return alone;
  const double owed = amount + (left_over / parts);
  const Health whole(rounded(owed, max_health.count));
  left_over = static_cast<std::int16_t>(
      nearest_whole(std::clamp(owed - static_cast<double>(whole.count), -0.5, 0.5) * parts));
  return whole;
}

}  // namespace riposte
