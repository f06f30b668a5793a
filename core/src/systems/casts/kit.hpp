// What casting uses up, and how it comes back: charges, cooldowns and resources.
#pragma once

#include <algorithm>

#include "state/entities.hpp"

namespace riposte {

/// Null if it lacks the skill. The caster may be const.
auto* find_skill(std::convertible_to<const Caster&> auto& caster, SkillId skill) {
  const auto found = std::ranges::find(caster.skills, skill, &SkillSlot::skill);
  return found == caster.skills.end() ? nullptr : &*found;
}

/// Whether it has the hitboxes and the resources that the skill needs.
bool can_learn(const Archetype& archetype, const Skill& skill);

/// One is made for a skill that a status lends, which has none until then.
SkillSlot& slot_for(Caster& caster, SkillId skill);

/// What divides the times of its attacks.
inline double attack_pace(const Entity& entity, const Entities& entities) {
  constexpr double slowest = 0.01;
  return std::max(entities.attribute(entity, AttributeId::attack_speed), slowest);
}

/// For a cast of the entity's own, with its attack speed if the skill is an attack.
inline Numbers cast_numbers(const Entity& entity, const Skill& skill, int rank,
                            const Entities& entities) {
  Numbers numbers = entities.numbers(entity, rank);
  if (skill.attack) numbers.pace = attack_pace(entity, entities);
  return numbers;
}

/// An entity with any of these may be kept from some skill.
inline constexpr Traits disabling = bit_of(Trait::stun) | bit_of(Trait::root) |
                                    bit_of(Trait::silence) | bit_of(Trait::disarm) | compelling |
                                    stalling;
/// Those that end its cast, unless the skill is usable with them.
constexpr Traits traits_barring(const Skill& skill) {
  return bit_of(Trait::stun) | bit_of(Trait::fear) |
         (skill.attack ? bit_of(Trait::disarm) : bit_of(Trait::silence) | bit_of(Trait::taunt));
}

/// With the charges that have come back by then.
SkillSlot recharged(SkillSlot known, Tick now);
/// When the skill next has a charge. No later than `now` if it has one.
Tick charged_at(const SkillSlot& known, int charges, Tick now);

[[nodiscard]] inline bool uses_global_cooldown(const Skill& skill) {
  return skill.global_cooldown && !skill.attack;
}

bool can_afford(const Entity& entity, const Skill& skill, const Numbers& numbers,
                const Entities& entities);
/// With resources, a charge and the global cooldown.
void pay(const Entity& entity, SkillId id, const Numbers& numbers, Tick now, Rounding rounding,
         Entities& entities);
/// What its latest cast paid. The last two are the entity's own, or copies of them.
void refund(const Entity& entity, Tick now, const Entities& entities, Caster& caster,
            std::span<std::int64_t> resources);

/// Multiplies what is left of its attacks' cooldowns, and of an attack under way.
void stretch_attacks(const Entity& entity, double factor, Tick now, Entities& entities);

/// Empty if it has no pool of that resource.
std::optional<double> amount_of(const Entity& entity, ResourceId resource,
                                const Entities& entities);
void fill_pools(const Entity& entity, Entities& entities);
void fill_pool(const Entity& entity, std::size_t pool, Entities& entities);
void regenerate(const Entity& entity, Entities& entities);
/// These return false if it has no pool of that resource.
bool gain(const Entity& entity, ResourceId resource, double amount, Entities& entities);
bool set_resource(const Entity& entity, ResourceId resource, double amount, Entities& entities);

void fill_kit(const Entity& entity, Tick now, const Entities& entities, Kit& kit);
/// Whether time alone will still give it back a charge, or end its global cooldown.
bool is_recharging(const Entity& entity, Tick now, const Entities& entities);

}  // namespace riposte
