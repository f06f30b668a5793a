// What casting uses up, and how it comes back: charges, cooldowns and resources.
#pragma once

#include "state/entity.hpp"

namespace riposte {

/// Null if it lacks the skill.
SkillSlot* find_skill(Entity& entity, SkillId skill);
/// Whether it has the hitboxes and the resources that the skill needs.
bool can_learn(const Archetype& archetype, const Skill& skill);

/// For a cast of the entity's own, with its attack speed if the skill is an attack.
Numbers cast_numbers(const Entity& entity, const Skill& skill, int rank, const Game& game);

/// When the skill next has a charge. No later than `now` if it has one.
Tick charged_at(const SkillSlot& skill_slot, int charges, Tick now);
[[nodiscard]] inline bool uses_global_cooldown(const Skill& skill) {
  return skill.global_cooldown && !skill.attack;
}
bool can_afford(const Entity& entity, const Skill& skill, const Numbers& numbers);

void pay(Entity& entity, SkillSlot& skill_slot, const Skill& skill, const Numbers& numbers,
         Tick now);
/// What its cast under way paid.
void refund(Entity& entity, SkillSlot& skill_slot, const Skill& skill, Tick now, const Game& game);

void fill_pools(Entity& entity, const Game& game);
void regenerate(Entity& entity, const Game& game);
/// These return false if it has no pool of that resource.
bool gain(Entity& entity, ResourceId resource, double amount, const Game& game);
bool set_resource(Entity& entity, ResourceId resource, double amount, const Game& game);

void fill_kit(const Entity& entity, Tick now, const Game& game, Kit& kit);

}  // namespace riposte
