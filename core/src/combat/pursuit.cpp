#include "combat/pursuit.hpp"

#include "combat/casts.hpp"
#include "combat/kit.hpp"
#include "combat/vision.hpp"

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
  return real(cast_numbers(entity, skill, find_learnt(entity, id)->rank, step.game)(skill.range));
}

/// That of its attack, or else the shortest of an NPC's hostile skills.
double fighting_reach(Entity& entity, const Step& step) {
  if (entity.pursuit.skill != no_skill) return reach_of(entity, entity.pursuit.skill, step);
  double shortest = real(max_reach);
  for (const Learnt& known : entity.skills) {
    if (known.rank == 0) continue;
    if (step.game[known.skill].attack) return reach_of(entity, known.skill, step);
    if (step.rules.outlines[index_of(known.skill)].hostile)
      shortest = std::min(shortest, reach_of(entity, known.skill, step));
  }
  return shortest;
}

bool can_fight(const Entity& npc, const Entity& other, const Step& step) {
  const auto affects_it = [&](const Learnt& known) {
    return can_affect(step.game[known.skill], npc, other);
  };
  return !allied(npc.id, npc.team, other) && !hidden_from(npc, other, step) &&
         std::ranges::any_of(npc.skills, affects_it);
}

EntityId nearest_enemy(const Entity& npc, Length aggro, Gathering& gathering) {
  const Step& step = gathering.step;
  const Scene& scene = gathering.step.history.scene(step.now() - Tick{1});
  const Area around{Circle{aggro}, npc.pose.at};
  scene.find_in(PlacedArea(around), Scene::end_of_tick, gathering.memory.found);
  std::optional<std::tuple<double, std::uint64_t, EntityId>> nearest;
  for (const std::uint32_t bits : gathering.memory.found) {
    const Entity* other = scene.is_live_hurtbox(Handle(bits))
                              ? step.living(scene.id_of(Handle(bits)).entity)
                              : nullptr;
    if (other == nullptr || !can_fight(npc, *other, step) || !in_view(npc, *other, step)) continue;
    const std::tuple rank(length(offset(npc.pose.at, other->pose.at)), gathering.lot_of(other->id),
                          other->id);
    nearest = std::min(nearest.value_or(rank), rank);
  }
  return nearest ? std::get<EntityId>(*nearest) : EntityId::none;
}

void think(Entity& npc, const Behaviour& behaviour, Gathering& gathering) {
  const Step& step = gathering.step;
  const Position home = npc.home.value_or(npc.pose).at;
  if (const Entity* target = step.living(npc.pursuit.target);
      target != nullptr && !hidden_from(npc, *target, step)) {
    const bool strayed = length(offset(home, npc.pose.at)) > real(behaviour.leash);
    const bool escaped = npc.speed == Speed{} &&
                         (range_to(body_of(*target, step.game), npc) > real(behaviour.aggro) ||
                          !in_view(npc, *target, step));
    if (!strayed && !escaped) return;
    npc.halt();
    if (strayed) npc.route = {{home.x, home.z}};
  } else if (npc.pursuit.target != EntityId::none) {
    npc.halt();
    const EntityId next = nearest_enemy(npc, behaviour.aggro, gathering);
    if (next == EntityId::none && npc.speed != Speed{}) npc.route = {{home.x, home.z}};
  }
  if (!npc.route.empty()) return;  // On its way home, it takes no notice of passers-by.
  if (const EntityId enemy = nearest_enemy(npc, behaviour.aggro, gathering);
      enemy != EntityId::none)
    npc.pursuit = {enemy, no_skill, true};
}

void steer(Entity& entity, const Step& step) {
  const Entity* target = step.living(entity.pursuit.target);
  if (target == nullptr || hidden_from(entity, *target, step)) {
    entity.give_up();
    return;
  }
  if (!entity.pursuit.chases) return;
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

void steer_pursuers(Gathering& gathering) {
  const Step& step = gathering.step;
  for (Entity& entity : step.entities()) {
    if (entity.npc && entity.alive()) {
      if (const auto& behaviour = step.game[entity.archetype].behaviour)
        think(entity, *behaviour, gathering);
    }
    if (entity.pursuit.target != EntityId::none) steer(entity, step);
  }
}

void attack_pursued(Entity& entity, Step& step) {
  const Entity* target = step.living(entity.pursuit.target);
  if (target == nullptr || !entity.able(step.now())) return;
  if (entity.pursuit.skill != no_skill) {
    // One who walks away of its own accord is not stopped by its own attack.
    const bool walking = entity.heading != Heading{} || !entity.route.empty() ||
                         entity.pose.at != entity.pose_before.at;
    const bool leaves = walking && !entity.pursuit.chases &&
                        step.game[entity.pursuit.skill].footing != Footing::free;
    if (!leaves) cast_at(*target, entity.pursuit.skill, entity, step);
    return;
  }
  for (const Learnt& known : entity.skills) {
    if (cast_at(step.rules.outlines[index_of(known.skill)].hostile ? *target : entity, known.skill,
                entity, step))
      return;
  }
}

void provoke(Entity& entity, EntityId attacker, const Step& step) {
  if (!entity.npc || !step.game[entity.archetype].behaviour ||
      entity.pursuit.target != EntityId::none)
    return;
  const Entity* enemy = step.state.roster.find(attacker);
  if (enemy == nullptr || !can_fight(entity, *enemy, step)) return;
  entity.halt();
  entity.pursuit = {attacker, no_skill, true};
}

}  // namespace riposte
