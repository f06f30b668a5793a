#include "rules/timing.hpp"

#include "base/match.hpp"

namespace riposte {

void Timing::plan(const Skill& skill, const Numbers& numbers, Tick start) {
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
    const StrikeWindow& window = windows.emplace_back(
        StrikeWindow{start + numbers(strike.windup), std::max(numbers(strike.interval), active),
                     std::max(numbers(strike.times), 1), active});
    const Tick last = window.first + Tick(window.interval.count * (window.times - 1));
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
