#include "systems/casts/blockers.hpp"

namespace riposte {
namespace {

bool follows_combo(const CastState& last, const Skill& skill, const Numbers& numbers, Tick now) {
  return skill.combo && last.source.cast.caster != EntityId::none &&
         std::ranges::find(skill.combo->after, last.skill()) != skill.combo->after.end() &&
         now <= last.timing.ends + numbers(skill.combo->window);
}

/// The first tick on which none of its statuses has those traits. Empty if that is not known.
std::optional<Tick> free_of(Traits traits, const Entity& entity, const Step& step) {
  Tick free;
  for (const StatusInstance& held : step.entities.statuses[entity]) {
    if ((step.game[held.status].traits & traits) == 0) continue;
    if (!held.ends) return std::nullopt;
    free = std::max(free, *held.ends + Tick{1});
  }
  return free;
}

std::optional<Blocker> find_barring_trait(const Entity& entity, SkillId id, const Step& step) {
  const Skill& skill = step.game[id];
  const Traits heeded = entity.traits & ~skill.usable_while;
  const Traits barring = heeded & traits_barring(skill);
  if ((barring & bit_of(Trait::stun)) != 0) return {{Refusal::stunned}};
  if ((barring & compelling) != 0) return {{Refusal::controlled}};
  if (barring != 0) return {{skill.attack ? Refusal::disarmed : Refusal::silenced}};
  if ((heeded & bit_of(Trait::root)) != 0 && step.rules[id].dashes) return {{Refusal::rooted}};
  if ((heeded & stalling) != 0)
    return {{Refusal::staggered, free_of(heeded & stalling, entity, step)}};
  return std::nullopt;
}

}  // namespace

std::optional<Blocker> find_blocker(const Entity& entity, SkillId id, const Numbers& numbers,
                                    const Step& step) {
  const Skill& skill = step.game[id];
  const Tick now = step.now();
  if ((entity.traits & disabling) != 0) {
    if (const auto blocker = find_barring_trait(entity, id, step)) return blocker;
  }
  if (skill.attack && step.entities.attribute(entity, AttributeId::attack_speed) <= 0 &&
      step.corrections.has(Correction::attacks_follow_their_speed))
    return {{Refusal::disarmed}};
  const Caster& caster = step.entities.casters[entity];
  const bool combo = follows_combo(caster.cast, skill, numbers, now);
  if (skill.combo && !combo) return {{Refusal::no_combo}};

  const SkillSlot* known = find_skill(caster, id);
  const Timing& last = caster.cast.timing;
  const Tick free = combo ? last.recovers : last.ends;
  const std::array<std::pair<Refusal, Tick>, 4> waits{
      {{Refusal::staggered,
        (skill.usable_while & bit_of(Trait::stun)) != 0 ? Tick{} : entity.staggered_until},
       {Refusal::busy, caster.cast ? free : Tick{}},
       {Refusal::cooldown, known != nullptr
                               ? charged_at(*known, step.rules[id].recharge(numbers).charges, now)
                               : Tick{}},
       {Refusal::global_cooldown, uses_global_cooldown(skill) ? caster.global_ready : Tick{}}}};
  for (const auto& [reason, until] : waits) {
    if (now < until)
      return {{reason, std::ranges::max(waits, {}, [](auto wait) { return wait.second; }).second}};
  }
  if (entity.guard_held) return {{Refusal::guarding}};
  if (!can_afford(entity, skill, numbers, step.entities)) return {{Refusal::no_resource}};
  if (!numbers.holds(skill.when)) return {{Refusal::not_allowed}};
  return std::nullopt;
}

}  // namespace riposte
