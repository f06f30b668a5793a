#include "rules/timing.hpp"

#include "base/match.hpp"

namespace riposte {

std::int64_t StrikeWindow::latest(Tick now) const {
  const std::int64_t elapsed = (now - first).count;
  if (excess == 0) return std::min<std::int64_t>(elapsed / interval.count, times - 1);
  const double exact =
      static_cast<double>(interval.count) + (excess / static_cast<double>(millionths));
  const auto nearest = rounded<std::int64_t>(static_cast<double>(elapsed) / exact, times - 1);
  return nearest > 0 && start_of(nearest) > now ? nearest - 1 : nearest;
}

void Timing::plan(const Skill& skill, const Numbers& numbers, Tick start, Rounding rounding) {
  constexpr Tick one{1};
  const Tick recovery = numbers(skill.recovery);
  windows.clear();
  recovers = start;
  ends = start + std::max(recovery, one);
  for (const Strike& strike : skill.strikes) {
    const Tick span = match(
        strike.delivery, [&](const Swing& swing) { return std::max(numbers(swing.active), one); },
        // It sets off after that tick's movement.
        [&](const Dash& dash) { return std::max(numbers(dash.duration), one) + one; },
        [](const auto&) { return Tick{}; });
    const Tick active = std::max(span, one);
    const Period interval = numbers.period(strike.interval);
    StrikeWindow& window = windows.emplace_back(
        StrikeWindow{start + numbers(strike.windup), std::max(interval.ticks, active),
                     std::max(numbers(strike.times), 1), 0, active});
    const bool overlaps = interval.ticks < active + Tick(interval.excess < 0 ? 1 : 0);
    if (rounding == Rounding::carried && window.times > 1 && !overlaps)
      window.excess = interval.excess;
    const Tick last = window.last();
    recovers = std::max(recovers, last + active);
    ends = std::max({ends, recovers, last + span + recovery});
  }
}

std::vector<const Formula*> Timing::formulas_of(const Skill& skill) {
  std::vector<const Formula*> formulas{&skill.recovery};
  for (const Strike& strike : skill.strikes) {
    formulas.insert(formulas.end(), {&strike.windup, &strike.interval, &strike.times});
    if (const auto* swing = std::get_if<Swing>(&strike.delivery))
      formulas.push_back(&swing->active);
    if (const auto* dash = std::get_if<Dash>(&strike.delivery)) formulas.push_back(&dash->duration);
  }
  return formulas;
}

}  // namespace riposte
