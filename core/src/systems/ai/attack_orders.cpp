#include "systems/ai/attack_orders.hpp"

#include "base/prefetch.hpp"
#include "systems/ai/chase.hpp"
#include "systems/ai/compulsion.hpp"
#include "systems/ai/enemy_search.hpp"
#include "systems/ai/npcs.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/movement/motion.hpp"
#include "systems/scripts/hooks.hpp"
#include "systems/statuses/attributes.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// A chaser comes this much closer than it must, so that its target's next step leaves it in reach.
constexpr double closeness = 0.8;

double reach_of(const Entity& entity, const BarSlot& slot, const Step& step) {
  const Skill& skill = step.game[slot.skill];
  if (skill.aim != Aim::point && skill.aim != Aim::unit)
    return real(step.rules[slot.skill].outline.reach);
  Numbers numbers = cast_numbers(entity, skill, slot.rank, step.entities);
  numbers.subjects.target = step.entities.attack_order[entity].target;
  return real(numbers(skill.range));
}

/// That of its attack, or else the shortest of an NPC's hostile skills.
double fighting_reach(const Entity& entity, const Step& step) {
  if (const SkillId ordered = step.entities.attack_order[entity].skill; ordered != no_skill)
    return reach_of(entity, find_on_bar(entity, ordered, step.entities), step);
  // One that is taunted and has no attack still comes up to its taunter.
  if (entity.has(Trait::taunt)) return real(1_m);
  double shortest = real(max_reach);
  any_on_bar(entity, step.entities, [&](const BarSlot& slot) {
    if (slot.rank == 0) return false;
    const bool attack = step.game[slot.skill].attack;
    if (attack || step.rules[slot.skill].outline.hostile)
      shortest =
          attack ? reach_of(entity, slot, step) : std::min(shortest, reach_of(entity, slot, step));
    return attack;
  });
  return shortest;
}

/// One with a behaviour has already made sure that it sees its target.
void steer(Entity& entity, const Behaviour* behaviour, std::vector<Slot>& resetting,
           const Step& step) {
  const bool thinks = behaviour != nullptr;
  const Entity* target = step.living(step.entities.attack_order[entity].target);
  if (target == nullptr ||
      (!thinks && (target->has(Trait::untargetable) || hidden_from(entity, *target, step)))) {
    give_up(entity, step);
    return;
  }
  if (!step.entities.attack_order[entity].chases) return;
  if (step.entities.cast_of(entity) != nullptr) {
    step.entities.heading[entity] = {};
    if (uses_paths(step)) pause_chase(entity, step);
    return;
  }
  const Pose pose = step.pose(entity);
  const Angle toward = bearing_or(pose.yaw, pose.at, step.pose(*target).at);
  const double range = range_to(step.entities.body(*target), pose.at);
  const double reach = fighting_reach(entity, step);
  const bool there = range <= closeness * reach && in_view(entity, *target, step);
  if (uses_paths(step) && there) pause_chase(entity, step);
  const ChaseMove move =
      uses_paths(step) && !there ? plan_chase(entity, *target, step) : ChaseMove::straight;
  step.entities.heading[entity] =
      there || move != ChaseMove::straight ? Heading{} : heading_of(toward);
  if (move == ChaseMove::straight) turn_to(entity, toward, step);
  if (!thinks || !uses_paths(step)) return;
  step.entities.attack_order[entity].distant =
      entity.npc && can_await_turn(entity, *target, range - reach, step);
  if (move != ChaseMove::unreachable) return;
  // Or else it could be shot dead from where it cannot follow.
  halt(entity, step);
  if (entity.npc && !step.lists().tenured.contains(entity)) {
    entity.health = step.entities.full_health(entity);
    settle_health(entity, step.entities);
  }
  withdraw(entity, *behaviour, std::nullopt, resetting, step);
}

AimedAt aim_for(Aim aim, Pose own, const Entity& target, const Step& step) {
  switch (aim) {
    case Aim::direction: return bearing_or(own.yaw, own.at, step.pose(target).at);
    case Aim::point: return step.pose(target).at;
    case Aim::unit: return target.id;
    case Aim::self: break;
  }
  return {};
}

bool is_ready_for(const Entity& target, const BarSlot& slot, const Entity& entity,
                  const Step& step) {
  if (!could_cast(entity, slot, target.id, step)) return false;
  const double reach = reach_of(entity, slot, step);
  return reach == 0 || range_to(step.entities.body(target), step.pose(entity).at) <= reach;
}

bool cast_at(const Entity& target, const BarSlot& slot, Entity& entity, Step& step) {
  if (!is_ready_for(target, slot, entity, step)) return false;
  const Pose own = step.pose(entity);
  const Skill& skill = step.game[slot.skill];
  Cast cast{entity.id, slot.skill, aim_for(skill.aim, own, target, step)};
  if (skill.max_pitch > Angle{}) cast.pitch = elevation(own.at, step.pose(target).at);
  return try_cast(cast, entity, step);
}

/// An NPC casts a skill that harms nobody on itself.
const Entity* recipient(const BarSlot& slot, const Entity& npc, const Entity& target,
                        const Step& step) {
  return step.rules[slot.skill].outline.hostile ? &target : &npc;
}

/// Says whether its scripts have decided otherwise than it would have.
bool let_scripts_cast(Entity& npc, const Entity& target, Step& step) {
  if (step.entities.busy(npc, step.now())) return true;
  SkillId first = no_skill;
  any_on_bar(npc, step.entities, [&](const BarSlot& slot) {
    if (is_ready_for(*recipient(slot, npc, target, step), slot, npc, step)) first = slot.skill;
    return first != no_skill;
  });
  if (first == no_skill) return true;
  Occurrence occurrence = about(Hook::choose_skill, npc);
  occurrence.event.decision = {.target = target.id, .skill = first};
  step.scripts->consult(occurrence, &npc, step);
  const Decision& decision = occurrence.event.decision;
  if (decision.skill == first && decision.target == target.id) return false;
  const BarSlot slot = find_on_bar(npc, decision.skill, step.entities);
  const Entity* unit = step.living(decision.target);
  if (slot.rank > 0 && unit != nullptr)
    cast_at(unit == &target ? *recipient(slot, npc, target, step) : *unit, slot, npc, step);
  return true;
}

void think_and_steer(Slot slot, EnemySearch& enemies, std::vector<Slot>& resetting,
                     const Step& step) {
  Entity& entity = step.entities[slot];
  const Behaviour* behaviour = behaviour_of(entity, step);
  if (entity.compelled()) {
    obey_compulsion(entity, enemies, step);
  } else if (behaviour != nullptr && entity.alive()) {
    think(entity, *behaviour, enemies, resetting, step);
  }
  if (step.entities.attack_order[slot].target != EntityId::none) {
    const bool decides =
        entity.alive() && !entity.compelled() &&
        !(step.lists().directed.contains(slot) && step.entities.details[slot].memory->taken_over);
    steer(entity, decides ? behaviour : nullptr, resetting, step);
  } else if (behaviour != nullptr) {
    step.entities.attack_order[slot].distant =
        entity.alive() && entity.npc && !entity.compelled() && has_route(entity, step) &&
        step.entities.details[entity].journey.under_way() && is_turn_of(slot, step);
  } else if (!step.lists().queued.contains(slot) && !entity.compelled()) {
    step.lists().with_orders.erase(slot);
  }
}

}  // namespace

void steer_attackers(Step& step, SimdBuffer<std::uint32_t>& scratch, std::vector<Slot>& slots) {
  EnemySearch enemies(step, scratch);
  const Entities& entities = step.entities;
  std::vector<Slot> resetting;
  slots.clear();
  for (const Slot slot : step.lists().with_orders) {
    if (!awaits_turn(slot, step)) slots.push_back(slot);
  }
  const auto target_of = [&](Slot slot) {
    return entities.likely_slot(entities.attack_order[slot].target);
  };
  run_pipeline<2>(
      std::span(slots),
      [&](Slot slot) {
        prefetch_line(&entities[slot]);
        prefetch_line(&entities[target_of(slot)]);
        prefetch_line(&entities.pose[target_of(slot)]);
        entities.details.prefetch(slot, Details::chasing_bytes);
        entities.casters.prefetch(slot, sizeof(std::vector<SkillSlot>));
      },
      [&](Slot slot) {
        prefetch_line(entities.casters[slot].skills.data());
        prefetch_chase<LookupStage::cell>(slot, target_of(slot), step);
      },
      [&](Slot slot) { prefetch_chase<LookupStage::entries>(slot, target_of(slot), step); },
      [&](Slot slot) { prefetch_chase<LookupStage::things>(slot, target_of(slot), step); },
      [&](Slot slot) { think_and_steer(slot, enemies, resetting, step); });
  for (const Slot slot : resetting) reset(step.entities[slot], step);
}

void attack_target(Entity& entity, Step& step) {
  if (awaits_turn(entity.slot, step) || !entity.able(step.now())) return;
  const Entity* target = step.living(step.entities.attack_order[entity].target);
  if (target == nullptr) return;
  const AttackOrder order = step.entities.attack_order[entity];
  if (order.skill == no_skill) {
    if (step.wants(Hook::choose_skill) && let_scripts_cast(entity, *target, step)) return;
    any_on_bar(entity, step.entities, [&](const BarSlot& slot) {
      return cast_at(*recipient(slot, entity, *target, step), slot, entity, step);
    });
    return;
  }
  // One who walks away of its own accord is not stopped by its own attack.
  const bool leaves =
      !order.chases && (step.entities.heading[entity] != Heading{} || has_route(entity, step) ||
                        step.pose(entity).at != step.entities.pose_before[entity].at);
  const auto attack_with = [&](const BarSlot& slot) {
    const Skill& skill = step.game[slot.skill];
    return skill.attack && (!leaves || skill.footing == Footing::free) &&
           cast_at(*target, slot, entity, step);
  };
  if (step.game[entity.archetype].any_attack) {
    any_on_bar(entity, step.entities, attack_with);
  } else {
    attack_with(find_on_bar(entity, order.skill, step.entities));
  }
}

SkillId attack_for(const Entity& entity, const Entity& target, const Step& step) {
  SkillId found = no_skill;
  any_on_bar(entity, step.entities, [&](const BarSlot& slot) {
    const Skill& skill = step.game[slot.skill];
    if (slot.rank > 0 && skill.attack &&
        can_affect(skill, entity, target, cast_numbers(entity, skill, slot.rank, step.entities),
                   step.state))
      found = slot.original;
    return found != no_skill;
  });
  return found;
}

}  // namespace riposte
