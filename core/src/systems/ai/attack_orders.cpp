#include "systems/ai/attack_orders.hpp"

#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/vision/vision.hpp"

namespace riposte {
namespace {

/// A chaser comes this much closer than it must, so that its target's next step leaves it in reach.
constexpr double closeness = 0.8;

bool in_view(const Entity& entity, const Entity& other, const Step& step) {
  return !step.terrain().cuts(middle_of(body_of(entity, step.game)),
                              middle_of(body_of(other, step.game)));
}

double reach_of(Entity& entity, SkillId id, const Step& step) {
  const Skill& skill = step.game[id];
  if (skill.aim != Aim::point && skill.aim != Aim::unit)
    return real(step.rules.outlines[index_of(id)].reach);
  return real(cast_numbers(entity, skill, find_skill(entity, id)->rank, step.game)(skill.range));
}

/// That of its attack, or else the shortest of an NPC's hostile skills.
double fighting_reach(Entity& entity, const Step& step) {
  if (entity.attack_order.skill != no_skill)
    return reach_of(entity, entity.attack_order.skill, step);
  double shortest = real(max_reach);
  for (const SkillSlot& known : entity.skills) {
    if (known.rank == 0) continue;
    if (step.game[known.skill].attack) return reach_of(entity, known.skill, step);
    if (step.rules.outlines[index_of(known.skill)].hostile)
      shortest = std::min(shortest, reach_of(entity, known.skill, step));
  }
  return shortest;
}

bool can_fight(const Entity& npc, const Entity& other, const Step& step) {
  const auto affects_it = [&](const SkillSlot& known) {
    return can_affect(step.game[known.skill], npc, other);
  };
  return !allied(npc.id, npc.team, other) && !hidden_from(npc, other, step) &&
         std::ranges::any_of(npc.skills, affects_it);
}

EntityId nearest_enemy(const Entity& npc, Length aggro, HitCollector& collector) {
  const Step& step = collector.step;
  const HistoryFrame& frame = collector.step.history.frame(step.now() - Tick{1});
  const Area around{Circle{aggro}, npc.pose.at};
  frame.find_in(PlacedArea(around), HistoryFrame::end_of_tick, collector.memory.found);
  std::optional<std::tuple<double, std::uint64_t, EntityId>> nearest;
  for (const std::uint32_t bits : collector.memory.found) {
    const Entity* other = frame.is_live_hurtbox(ColliderHandle(bits))
                              ? step.living(frame.id_of(ColliderHandle(bits)).entity)
                              : nullptr;
    if (other == nullptr || !can_fight(npc, *other, step) || !in_view(npc, *other, step)) continue;
    const std::tuple rank(length(offset(npc.pose.at, other->pose.at)), collector.lot_of(other->id),
                          other->id);
    nearest = std::min(nearest.value_or(rank), rank);
  }
  return nearest ? std::get<EntityId>(*nearest) : EntityId::none;
}

void think(Entity& npc, const Behaviour& behaviour, HitCollector& collector) {
  const Step& step = collector.step;
  const Position home = npc.home.value_or(npc.pose).at;
  if (const Entity* target = step.living(npc.attack_order.target);
      target != nullptr && !hidden_from(npc, *target, step)) {
    const bool strayed = length(offset(home, npc.pose.at)) > real(behaviour.leash);
    const bool escaped = npc.speed == Speed{} &&
                         (range_to(body_of(*target, step.game), npc) > real(behaviour.aggro) ||
                          !in_view(npc, *target, step));
    if (!strayed && !escaped) return;
    npc.halt();
    if (strayed) npc.route = {{home.x, home.z}};
  } else if (npc.attack_order.target != EntityId::none) {
    npc.halt();
    const EntityId next = nearest_enemy(npc, behaviour.aggro, collector);
    if (next == EntityId::none && npc.speed != Speed{}) npc.route = {{home.x, home.z}};
  }
  if (!npc.route.empty()) return;  // On its way home, it takes no notice of passers-by.
  if (const EntityId enemy = nearest_enemy(npc, behaviour.aggro, collector);
      enemy != EntityId::none)
    npc.attack_order = {enemy, no_skill, true};
}

void steer(Entity& entity, const Step& step) {
  const Entity* target = step.living(entity.attack_order.target);
  if (target == nullptr || hidden_from(entity, *target, step)) {
    entity.give_up();
    return;
  }
  if (!entity.attack_order.chases) return;
  const Angle toward = bearing_or(entity.pose.yaw, entity.pose.at, target->pose.at);
  const bool there =
      range_to(body_of(*target, step.game), entity) <= closeness * fighting_reach(entity, step) &&
      in_view(entity, *target, step);
  entity.heading = there || entity.casting ? Heading{} : heading_of(toward);
  if (!entity.casting) entity.turning_to = toward;
}

bool cast_at(const Entity& target, SkillId id, Entity& entity, Step& step) {
  const Aim aim = step.game[id].aim;
  const double reach = reach_of(entity, id, step);
  const bool is_near = reach == 0 || range_to(body_of(target, step.game), entity) <= reach;
  const std::array<AimedAt, 4> aims{
      bearing_or(entity.pose.yaw, entity.pose.at, target.pose.at), target.pose.at, target.id, {}};
  return is_near && try_cast({entity.id, id, aims[index_of(aim)]}, entity, step);
}

}  // namespace

void steer_attackers(HitCollector& collector) {
  const Step& step = collector.step;
  for (Entity& entity : step.entities()) {
    if (entity.npc && entity.alive()) {
      if (const auto& behaviour = step.game[entity.archetype].behaviour)
        think(entity, *behaviour, collector);
    }
    if (entity.attack_order.target != EntityId::none) steer(entity, step);
  }
}

void attack_target(Entity& entity, Step& step) {
  const Entity* target = step.living(entity.attack_order.target);
  if (target == nullptr || !entity.able(step.now())) return;
  if (entity.attack_order.skill != no_skill) {
    // One who walks away of its own accord is not stopped by its own attack.
    const bool walking = entity.heading != Heading{} || !entity.route.empty() ||
                         entity.pose.at != entity.pose_before.at;
    const bool leaves = walking && !entity.attack_order.chases &&
                        step.game[entity.attack_order.skill].footing != Footing::free;
    if (!leaves) cast_at(*target, entity.attack_order.skill, entity, step);
    return;
  }
  for (const SkillSlot& known : entity.skills) {
    if (cast_at(step.rules.outlines[index_of(known.skill)].hostile ? *target : entity, known.skill,
                entity, step))
      return;
  }
}

void provoke(Entity& entity, EntityId attacker, const Step& step) {
  if (!entity.npc || !step.game[entity.archetype].behaviour ||
      entity.attack_order.target != EntityId::none)
    return;
  const Entity* enemy = step.state.entities.find(attacker);
  if (enemy == nullptr || !can_fight(entity, *enemy, step)) return;
  entity.halt();
  entity.attack_order = {attacker, no_skill, true};
}

}  // namespace riposte
