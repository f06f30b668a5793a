#include "systems/ai/attack_orders.hpp"

#include "base/prefetch.hpp"
#include "systems/ai/chase.hpp"
#include "systems/ai/enemy_search.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/movement/motion.hpp"
#include "systems/statuses/attributes.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// A chaser comes this much closer than it must, so that its target's next step leaves it in reach.
constexpr double closeness = 0.8;

double reach_of(const Entity& entity, SkillId id, const Step& step) {
  const Skill& skill = step.game[id];
  if (skill.aim != Aim::point && skill.aim != Aim::unit) return real(step.rules[id].outline.reach);
  return real(cast_numbers(entity, skill, find_skill(step.entities.casters[entity], id)->rank,
                           step.entities)(skill.range));
}

/// That of its attack, or else the shortest of an NPC's hostile skills.
double fighting_reach(const Entity& entity, const Step& step) {
  if (step.entities.attack_order[entity].skill != no_skill)
    return reach_of(entity, step.entities.attack_order[entity].skill, step);
  double shortest = real(max_reach);
  for (const SkillSlot& known : step.entities.casters[entity].skills) {
    if (known.rank == 0) continue;
    if (step.game[known.skill].attack) return reach_of(entity, known.skill, step);
    if (step.rules[known.skill].outline.hostile)
      shortest = std::min(shortest, reach_of(entity, known.skill, step));
  }
  return shortest;
}

/// Where a target that has just gone out of sight stood when its pursuer last looked.
std::optional<Position> last_seen(const Entity* target, const Entity& npc, Tick last_tick,
                                  const Step& step) {
  if (target == nullptr || target->born > last_tick || is_undetected(npc, *target, step))
    return std::nullopt;
  return HistoryFrame(step.history.poses(), last_tick).start_pose(target->slot).at;
}

Position home_of(const Entity& npc, const Step& step) {
  return step.entities.details[npc].home.value_or(step.pose(npc)).at;
}

void think(Entity& npc, const Behaviour& behaviour, EnemySearch& enemies, const Step& step) {
  const Position home = home_of(npc, step);
  const bool waited = std::exchange(step.entities.attack_order[npc].distant, false);
  if (const Entity* target = step.living(step.entities.attack_order[npc].target);
      target != nullptr && !hidden_from(npc, *target, step)) {
    const bool strayed = step.distance(home, step.pose(npc).at) > real(behaviour.leash);
    const bool escaped =
        step.entities.speed[npc] == Speed{} &&
        (range_to(step.entities.body(*target), step.pose(npc).at) > real(behaviour.aggro) ||
         !in_view(npc, *target, step));
    if (!strayed && !escaped) return;
    halt(npc, step);
    if (strayed) send_home(npc, home, std::nullopt, step);
  } else if (step.entities.attack_order[npc].target != EntityId::none) {
    halt(npc, step);
    const EntityId next = enemies.nearest(npc, behaviour.aggro);
    if (next == EntityId::none && step.entities.speed[npc] != Speed{}) {
      const auto lost =
          last_seen(target, npc, step.now() - Tick(waited ? ticks_between_turns : 1), step);
      const bool worth_it = lost && step.distance(home, *lost) <= real(behaviour.leash);
      send_home(npc, home, worth_it ? lost : std::nullopt, step);
    }
  }
  // On its way home, it takes no notice of passers-by.
  if (has_route(npc, step) && !is_searching(npc, home, step)) return;
  const EntityId enemy = enemies.nearest(npc, behaviour.aggro);
  if (enemy == EntityId::none) return;
  if (has_route(npc, step)) halt(npc, step);
  order_attack(npc, {enemy, no_skill, true}, step);
}

/// One that `thinks` has already made sure that it sees its target.
void steer(Entity& entity, bool thinks, const Step& step) {
  const Entity* target = step.living(step.entities.attack_order[entity].target);
  if (target == nullptr || (!thinks && hidden_from(entity, *target, step))) {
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
  step.entities.attack_order[entity].distant = can_await_turn(entity, *target, range - reach, step);
  if (move != ChaseMove::unreachable) return;
  // Or else it could be shot dead from where it cannot follow.
  halt(entity, step);
  entity.health = step.entities.full_health(entity);
  settle_health(entity, step.entities);
  send_home(entity, home_of(entity, step), std::nullopt, step);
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

bool cast_at(const Entity& target, SkillId id, Entity& entity, Step& step) {
  if (!could_cast(entity, id, step)) return false;
  const Pose own = step.pose(entity);
  const double reach = reach_of(entity, id, step);
  if (reach != 0 && range_to(step.entities.body(target), own.at) > reach) return false;
  Cast cast{entity.id, id, aim_for(step.game[id].aim, own, target, step)};
  if (step.game[id].max_pitch > Angle{}) cast.pitch = elevation(own.at, step.pose(target).at);
  return try_cast(cast, entity, step);
}

void think_and_steer(Slot slot, EnemySearch& enemies, const Step& step) {
  Entity& entity = step.entities[slot];
  const std::optional<Behaviour>& behaviour = step.game[entity.archetype].behaviour;
  const bool thinks = entity.npc && behaviour;
  if (thinks && entity.alive()) think(entity, *behaviour, enemies, step);
  if (step.entities.attack_order[slot].target != EntityId::none) {
    steer(entity, thinks && entity.alive(), step);
  } else if (thinks) {
    step.entities.attack_order[slot].distant = entity.alive() && has_route(entity, step) &&
                                               step.entities.details[entity].journey.under_way() &&
                                               is_turn_of(slot, step);
  } else if (!step.lists().queued.contains(slot)) {
    step.lists().with_orders.erase(slot);
  }
}

}  // namespace

void steer_attackers(const Step& step, Column<std::uint32_t>& scratch, std::vector<Slot>& slots) {
  EnemySearch enemies(step, scratch);
  const Entities& entities = step.entities;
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
      [&](Slot slot) { think_and_steer(slot, enemies, step); });
}

void attack_target(Entity& entity, Step& step) {
  if (awaits_turn(entity.slot, step) || !entity.able(step.now())) return;
  const Entity* target = step.living(step.entities.attack_order[entity].target);
  if (target == nullptr) return;
  if (step.entities.attack_order[entity].skill != no_skill) {
    // One who walks away of its own accord is not stopped by its own attack.
    const bool walking = step.entities.heading[entity] != Heading{} || has_route(entity, step) ||
                         step.pose(entity).at != step.entities.pose_before[entity].at;
    const bool leaves =
        walking && !step.entities.attack_order[entity].chases &&
        step.game[step.entities.attack_order[entity].skill].footing != Footing::free;
    if (!leaves) cast_at(*target, step.entities.attack_order[entity].skill, entity, step);
    return;
  }
  for (const SkillSlot& known : step.entities.casters[entity].skills) {
    if (cast_at(step.rules[known.skill].outline.hostile ? *target : entity, known.skill, entity,
                step))
      return;
  }
}

void provoke(const Entity& npc, const Entity& attacker, const Step& step) {
  if (!step.game[npc.archetype].behaviour ||
      step.entities.attack_order[npc].target != EntityId::none || !can_fight(npc, attacker, step))
    return;
  halt(npc, step);
  order_attack(npc, {attacker.id, no_skill, true}, step);
}

}  // namespace riposte
