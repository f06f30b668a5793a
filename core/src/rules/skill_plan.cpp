#include "rules/skill_plan.hpp"

#include "geometry/placed_area.hpp"

namespace riposte {
namespace {

std::vector<const Formula*> formulas_of(const Zone& zone) {
  std::vector<const Formula*> formulas{&zone.delay, &zone.lasts, &zone.pulse};
  for (const auto& [dimension, size] : zone.area.sizes) formulas.push_back(&size);
  return formulas;
}

/// A projectile or a dash can be sent towards a point behind a wall, and is stopped there.
bool needs_clear_line(const Strike& strike, Aim aim) {
  const bool travels = std::holds_alternative<Projectile>(strike.delivery) ||
                       std::holds_alternative<Dash>(strike.delivery);
  return !strike.targets.through_walls && !strike.at_caster && (!travels || aim == Aim::unit);
}

}  // namespace

SkillPlan::SkillPlan(const Skill& skill, const Game& game)
    : outline(outline_of(skill, game)),
      skill_(&skill),
      recharge_({&skill.charges, &skill.cooldown}, game,
                [&](const Numbers& numbers) { return work_out_recharge(numbers); }),
      timing_(Timing::formulas_of(skill), game,
              [&](const Numbers& numbers) {
                Timing timing;
                timing.plan(skill, numbers, {});
                return timing;
              }),
      zones_(skill.strikes.size()) {
  for (std::uint32_t i = 0; i < skill.strikes.size(); ++i) {
    const Delivery& delivery = skill.strikes[i].delivery;
    const auto* swing = std::get_if<Swing>(&delivery);
    dashes |= std::holds_alternative<Dash>(delivery);
    poses_hitboxes |= swing != nullptr && !swing->keyframes.empty();
    needs_line |= needs_clear_line(skill.strikes[i], skill.aim);
    const auto* projectile = std::get_if<Projectile>(&delivery);
    shoots_from_aim |= projectile != nullptr && projectile->from_aim;
    pulses_ |= !is_zero(skill.strikes[i].interval);
    if (const auto* area = std::get_if<Zone>(&delivery)) {
      pulses_ |= !is_zero(area->pulse);
      zones_[i] = {formulas_of(*area), game, [&](const Numbers& numbers) {
                     return work_out_zone(i, numbers, Rounding::carried);
                   }};
    }
  }
  const auto held = [](std::int64_t length) {
    return Length(static_cast<std::int32_t>(std::clamp<std::int64_t>(length, 0, max_reach.count)));
  };
  for (const Area& area : outline.areas) {
    const auto [left, back, right, front] = PlacedArea(area).bounds();
    const Length radius = held(std::max(right - left, front - back) / 2);
    if (radius <= search_radius) continue;
    search_ahead = held((back + front) / 2);
    search_radius = radius;
  }
}

void SkillPlan::schedule(const Numbers& numbers, Tick start, Rounding rounding,
                         Timing& timing) const {
  const Timing* known = timing_.find(numbers);
  if (known == nullptr || (pulses_ && rounding != Rounding::carried)) {
    timing.plan(*skill_, numbers, start, rounding);
    return;
  }
  timing.windows.clear();
  for (StrikeWindow window : known->windows) {
    window.first += start;
    timing.windows.push_back(window);
  }
  timing.recovers = start + known->recovers;
  timing.ends = start + known->ends;
}

Recharge SkillPlan::work_out_recharge(const Numbers& numbers) const {
  return {std::max(numbers(skill_->charges), 1), numbers.period(skill_->cooldown)};
}

ZoneNumbers SkillPlan::work_out_zone(std::uint32_t strike, const Numbers& numbers,
                                     Rounding rounding) const {
  constexpr Tick one{1};
  const auto& area = std::get<Zone>(skill_->strikes[strike].delivery);
  const Period pulse = numbers.period(area.pulse);
  StrikeWindow window{{},
                      std::max(pulse.ticks, one),
                      INT32_MAX,
                      rounding == Rounding::carried ? pulse.excess : 0,
                      one};
  window.times = static_cast<int>(window.latest(std::max(numbers(area.lasts), one) - one)) + 1;
  window.first = numbers(area.delay);
  return {numbers(area.area), window};
}

}  // namespace riposte
