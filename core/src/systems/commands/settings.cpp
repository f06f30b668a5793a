#include "systems/commands/settings.hpp"

#include <algorithm>
#include <cmath>

#include "systems/casts/kit.hpp"
#include "systems/commands/direct_hits.hpp"
#include "systems/spawns/life.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {
namespace {

bool is_usable(Duration time) { return Duration{} <= time && time <= max_duration; }

}  // namespace

Answer check_place(Position at, ArchetypeId archetype, const Step& step) {
  if (!step.terrain().in_bounds(at)) return Refusal::out_of_world;
  return step.terrain().has_room(at, step.rules.hulls[index_of(archetype)]) ? Answer{}
                                                                            : Refusal::blocked;
}

bool can_set(AttributeId attribute, double value, const Game& game) {
  return index_of(attribute) < game.attributes.size() && attribute != AttributeId::health &&
         attribute != AttributeId::missing_health && std::abs(value) <= max_health.count;
}

Answer obey(const Teleport& command, Entity& entity, Step& step) {
  if (const Answer refusal = check_place(command.pose.at, entity.archetype, step)) return refusal;
  entity.place(command.pose, step.now());
  return {};
}

Answer obey(const SwitchCollider& command, Entity& entity, Step& step) {
  if (command.collider >= step.game[entity.archetype].colliders.size())
    return Refusal::unknown_collider;
  const ColliderSet bit = ColliderSet{1} << command.collider;
  entity.colliders_on = command.on ? entity.colliders_on | bit : entity.colliders_on & ~bit;
  return {};
}

Answer obey(const PoseCollider& command, Entity& entity, Step& step) {
  if (command.collider == 0 || command.collider >= step.game[entity.archetype].colliders.size())
    return Refusal::unknown_collider;
  const auto [x, y, z] = command.pose.at;
  if (std::min({x, y, z}) < -max_reach || std::max({x, y, z}) > max_reach)
    return Refusal::bad_value;
  std::erase_if(entity.held_poses,
                [&](const ColliderPose& posed) { return posed.collider == command.collider; });
  const Pose pose{command.pose.at, normalized(command.pose.yaw)};
  if (pose != Pose{}) entity.held_poses.push_back({command.collider, pose});
  return {};
}

Answer obey(const SetTeam& command, Entity& entity, Step& step) {
  if (index_of(command.team) > step.game.teams.size()) return Refusal::unknown_team;
  if (std::exchange(entity.team, command.team) == command.team) return {};
  // Its quarrels end, or an NPC would chase a new ally for ever.
  for (Entity& other : step.entities()) {
    if (&other != &entity && other.attack_order.target != entity.id) continue;
    other.give_up();
  }
  return {};
}

Answer obey(const SetSkill& command, Entity& entity, Step& step) {
  if (command.rank < 0 || command.rank > max_rank) return Refusal::bad_value;
  if (SkillSlot* skill_slot = find_skill(entity, command.skill)) {
    skill_slot->rank = command.rank;
    return {};
  }
  if (index_of(command.skill) >= step.game.skills.size() ||
      !can_learn(step.game[entity.archetype], step.game[command.skill]))
    return Refusal::unknown_skill;
  if (command.rank > 0) entity.skills.push_back({command.skill, command.rank});
  return {};
}

Answer obey(const SetCooldown& command, Entity& entity, Step& step) {
  SkillSlot* skill_slot = find_skill(entity, command.skill);
  if (skill_slot == nullptr) return Refusal::unknown_skill;
  if (!is_usable(command.left)) return Refusal::bad_value;
  const Skill& skill = step.game[command.skill];
  const Numbers numbers = cast_numbers(entity, skill, skill_slot->rank, step.game);
  skill_slot->spent = command.left == Duration{} ? 0 : std::max(numbers(skill.charges), 1);
  skill_slot->recharges = step.now() + step.game.ticks(command.left);
  skill_slot->period = std::max(numbers(skill.cooldown), Tick{1});
  return {};
}

Answer obey(const SetAttribute& command, Entity& entity, Step& step) {
  if (!can_set(command.attribute, command.value, step.game)) return Refusal::bad_value;
  entity.base_attributes[index_of(command.attribute)] = command.value;
  settle(entity, step);
  return {};
}

Answer obey(const SetHealth& command, Entity& entity, Step& step) {
  if (!entity.alive()) return Refusal::dead;
  if (command.health <= Health{}) return Refusal::bad_value;
  entity.health = command.health;
  settle(entity, step);
  return {};
}

Answer obey(const SetResource& command, Entity& entity, Step& step) {
  const bool fits = 0 <= command.amount && command.amount <= max_number;
  return fits && set_resource(entity, command.resource, command.amount, step.game)
             ? Answer{}
             : Refusal::bad_value;
}

Answer obey(const GiveStatus& command, Entity& entity, Step& step) {
  std::optional<Source> source = source_named(command.source, step);
  if (!source) return Refusal::unknown_entity;
  if (!entity.alive()) return Refusal::dead;
  if (index_of(command.status) >= step.game.statuses.size() || command.rank < 1 ||
      command.rank > max_rank || !is_usable(command.duration.value_or(Duration{})))
    return Refusal::bad_value;
  source->rank = command.rank;
  Numbers numbers = step.numbers(*source);
  numbers.target = entity.attributes;
  const auto duration =
      command.duration ? Scaled<Duration>(*command.duration) : step.game[command.status].duration;
  // Unlike a hit's status, it already holds in this tick.
  add_status(entity, command.status, *source,
             duration ? std::optional(numbers(*duration)) : std::nullopt, numbers, step);
  settle_if_changed(entity, step);
  return {};
}

Answer obey(const EndStatus& command, Entity& entity, Step& step) {
  end_statuses(entity, step,
               [&](const StatusInstance& held) { return held.status == command.status; });
  settle_if_changed(entity, step);
  return {};
}

Answer obey(const Revive& command, Entity& entity, Step& step) {
  if (entity.alive()) return Refusal::alive;
  if (command.health && *command.health <= Health{}) return Refusal::bad_value;
  if (const Answer refusal =
          command.pose ? check_place(command.pose->at, entity.archetype, step) : Answer{})
    return refusal;
  revive(entity, command.pose.value_or(entity.pose), step);
  return command.health ? obey(SetHealth{entity.id, *command.health}, entity, step) : Answer{};
}

Answer obey(const Reveal& command, Entity& entity, Step& step) {
  if (index_of(command.team) > step.game.teams.size()) return Refusal::unknown_team;
  if (!is_usable(command.duration)) return Refusal::bad_value;
  std::vector<Revealed>& revealed = step.state.revealed;
  std::erase_if(revealed, [&](const Revealed& shown) {
    return shown.entity == entity.id && shown.team == command.team;
  });
  if (command.duration == Duration{}) return {};
  if (revealed.size() >= max_in_play) return Refusal::world_full;
  revealed.push_back({entity.id, command.team, step.now() + step.game.ticks(command.duration)});
  return {};
}

}  // namespace riposte
