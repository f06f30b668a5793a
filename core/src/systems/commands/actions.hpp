// The commands that change an entity outright, which only the program that runs a world gives. Each
// has an `obey`, which `accept` finds by the command's type.
#pragma once

#include <algorithm>

#include "systems/ai/compulsion.hpp"
#include "systems/casts/kit.hpp"
#include "systems/commands/commands.hpp"
#include "systems/commands/direct_hits.hpp"
#include "systems/movement/motion.hpp"
#include "systems/spawns/life.hpp"
#include "systems/spawns/spawning.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {

inline bool is_usable(Duration time) { return Duration{} <= time && time <= max_duration; }

inline MaybeRefusal obey(const Teleport& command, Entity& entity, Step& step) {
  if (const MaybeRefusal refusal = check_place(command.pose.at, entity.archetype, step))
    return refusal;
  place(entity, command.pose, step);
  return {};
}

inline MaybeRefusal obey(const SwitchCollider& command, Entity& entity, Step& step) {
  if (command.collider >= step.game[entity.archetype].colliders.size())
    return Refusal::unknown_collider;
  const ColliderSet bit = ColliderSet{1} << command.collider;
  ColliderSet& on = step.entities.colliders_on[entity];
  on = command.on ? on | bit : on & ~bit;
  step.lists().changed.insert(entity);
  return {};
}

inline MaybeRefusal obey(const PoseCollider& command, Entity& entity, Step& step) {
  if (command.collider == 0 || command.collider >= step.game[entity.archetype].colliders.size())
    return Refusal::unknown_collider;
  const auto [x, y, z] = command.pose.at;
  if (std::min({x, y, z}) < -max_reach || std::max({x, y, z}) > max_reach)
    return Refusal::bad_value;
  std::vector<ColliderPose>& held = step.entities.details.edit(entity).held_poses;
  std::erase_if(held,
                [&](const ColliderPose& posed) { return posed.collider == command.collider; });
  const Pose pose{command.pose.at, normalized(command.pose.yaw)};
  if (pose != Pose{}) held.push_back({command.collider, pose});
  step.lists().posing.insert(entity);
  return {};
}

inline MaybeRefusal obey(const SetTeam& command, Entity& entity, Step& step) {
  if (index_of(command.team) > step.game.teams.size()) return Refusal::unknown_team;
  if (step.entities.details[entity].extras->own_team) {
    step.entities.details.edit(entity).extras.edit().own_team = command.team;
  } else {
    change_team(entity, command.team, step);
  }
  return {};
}

inline MaybeRefusal obey(const SetSkill& command, Entity& entity, Step& step) {
  if (command.rank < 0 || command.rank > max_rank) return Refusal::bad_value;
  Caster& caster = step.entities.casters.edit(entity);
  if (SkillSlot* skill_slot = find_skill(caster, command.skill)) {
    skill_slot->rank = command.rank;
    return {};
  }
  if (index_of(command.skill) >= step.game.skills.size() ||
      !can_learn(step.game[entity.archetype], step.game[command.skill]))
    return Refusal::unknown_skill;
  if (command.rank > 0) caster.skills.push_back({command.skill, command.rank});
  return {};
}

inline MaybeRefusal obey(const SetCooldown& command, Entity& entity, Step& step) {
  Caster& caster = step.entities.casters.edit(entity);
  const bool lent = index_of(command.skill) < step.game.skills.size() &&
                    step.rules[command.skill].lent &&
                    can_learn(step.game[entity.archetype], step.game[command.skill]);
  SkillSlot* skill_slot =
      lent ? &slot_for(caster, command.skill) : find_skill(caster, command.skill);
  if (skill_slot == nullptr) return Refusal::unknown_skill;
  if (!is_usable(command.left)) return Refusal::bad_value;
  const Skill& skill = step.game[command.skill];
  const Numbers numbers = cast_numbers(entity, skill, std::max(skill_slot->rank, 1), step.entities);
  skill_slot->owed = 0;
  skill_slot->spent = command.left == Duration{} ? 0 : std::max(numbers(skill.charges), 1);
  skill_slot->recharges = step.now() + step.game.ticks(command.left);
  skill_slot->period = std::max(numbers(skill.cooldown), Tick{1});
  return {};
}

inline MaybeRefusal obey(const SetAttribute& command, Entity& entity, Step& step) {
  if (!can_set(command.attribute, command.value, step.game)) return Refusal::bad_value;
  set_base_attribute(entity, command.attribute, command.value, step.entities);
  settle(entity, step);
  return {};
}

inline MaybeRefusal obey(const SetHealth& command, Entity& entity, Step& step) {
  if (!entity.alive()) return Refusal::dead;
  if (command.health <= Health{}) return Refusal::bad_value;
  entity.health = command.health;
  settle(entity, step);
  return {};
}

inline MaybeRefusal obey(const SetResource& command, Entity& entity, Step& step) {
  const bool fits = 0 <= command.amount && command.amount <= max_number;
  return fits && set_resource(entity, command.resource, command.amount, step.entities)
             ? MaybeRefusal{}
             : Refusal::bad_value;
}

inline MaybeRefusal obey(const GiveStatus& command, Entity& entity, Step& step) {
  std::optional<Source> source = source_named(command.source, step);
  if (!source) return Refusal::unknown_entity;
  if (!entity.alive()) return Refusal::dead;
  if (index_of(command.status) >= step.game.statuses.size() || command.rank < 1 ||
      command.rank > max_rank || !is_usable(command.duration.value_or(Duration{})))
    return Refusal::bad_value;
  source->rank = command.rank;
  give_status(entity, command.status, *source, command.duration, step);
  return {};
}

inline MaybeRefusal obey(const EndStatus& command, Entity& entity, Step& step) {
  end_statuses(entity, step,
               [&](const StatusInstance& held) { return held.status == command.status; });
  settle_if_changed(entity, step);
  return {};
}

inline MaybeRefusal obey(const Revive& command, Entity& entity, Step& step) {
  if (entity.alive()) return Refusal::alive;
  if (command.health && *command.health <= Health{}) return Refusal::bad_value;
  if (const MaybeRefusal refusal =
          command.pose ? check_place(command.pose->at, entity.archetype, step) : MaybeRefusal{})
    return refusal;
  revive(entity, command.pose.value_or(step.pose(entity)), step);
  return command.health ? obey(SetHealth{entity.id, *command.health}, entity, step)
                        : MaybeRefusal{};
}

inline MaybeRefusal obey(const Reveal& command, Entity& entity, Step& step) {
  if (index_of(command.team) > step.game.teams.size()) return Refusal::unknown_team;
  if (!is_usable(command.duration)) return Refusal::bad_value;
  Reveals& reveals = step.state.reveals;
  reveals.remove(entity.id, command.team);
  if (command.duration == Duration{}) return {};
  if (reveals.size() >= max_in_play) return Refusal::world_full;
  reveals.add({entity.id, command.team, step.now() + step.game.ticks(command.duration)});
  return {};
}

}  // namespace riposte
