#include "systems/spawns/life.hpp"

#include <algorithm>

#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/spawns/spawn_points.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {
namespace {

/// At a spawn point, if there is no pose.
void begin_life(Entity& entity, std::optional<Pose> pose, Step& step) {
  const Archetype& archetype = step.game[entity.archetype];
  entity.place(pose ? *pose : draw_spawn_pose(entity, step), step.now());
  entity.born = step.now();
  entity.respawns.reset();
  entity.colliders_on = 0;
  for (std::size_t i = 0; i < archetype.colliders.size(); ++i) {
    if (archetype.colliders[i].on) entity.colliders_on |= ColliderSet{1} << i;
  }
  entity.health = max_health;
  settle(entity, step);
  for (const StatusId passive : archetype.passives) {
    add_status(entity, passive, {{entity.id, no_skill}, entity.team}, std::nullopt,
               {step.game, 1, entity.attributes, entity.attributes}, step);
  }
  entity.health = max_health;  // Settling brings it down to what its passives now allow.
  settle(entity, step);
  fill_pools(entity, step.game);
}

Tick oldest_assist(const Step& step) {
  return step.now() - step.game.ticks(step.game.assist_window);
}

void forget_departed(State& state) {
  if (state.departed.empty()) return;
  std::vector<EntityId> named;
  const auto name_casters = [&](const auto& things) {
    for (const auto& thing : things) named.push_back(thing.source.cast.caster);
  };
  name_casters(state.triggered_casts);
  name_casters(state.zones);
  name_casters(state.projectiles);
  for (const Entity& entity : state.entities.slots()) name_casters(entity.statuses);
  std::ranges::sort(named);
  std::erase_if(state.departed, [&](const Departed& gone) {
    return !std::ranges::binary_search(named, gone.entity);
  });
}

}  // namespace

void revive(Entity& entity, std::optional<Pose> pose, Step& step) {
  step.events.emplace_back(Respawned{entity.id});
  begin_life(entity, pose, step);
}

void begin_tick(Step& step) {
  const Tick now = step.state.tick += Tick{1};
  step.state.random.next();  // Draws this tick's lots.
  for (Entity& entity : step.entities()) {
    entity.pose_before = entity.pose;
    if (entity.casting && !entity.busy(now)) entity.casting.under_way = false;
    if (entity.respawns == now) revive(entity, entity.home, step);
  }
}

void end_tick(Step& step) {
  for (Entity& entity : step.entities()) {
    if (!entity.statuses.empty()) {
      end_statuses(entity, step, [&](const StatusInstance& held) {
        return held.ends && *held.ends <= step.now();
      });
      settle_if_changed(entity, step);
    }
    if (!entity.pools.empty() && entity.alive()) regenerate(entity, step.game);
  }
  std::erase_if(step.state.triggered_casts, [&](const CastState& triggered) {
    return triggered.timing.recovers <= step.now() + Tick{1};
  });
  std::erase_if(step.state.revealed,
                [&](const Revealed& shown) { return shown.ends <= step.now(); });
  if (step.now().count % step.game.tick_rate == 0) forget_departed(step.state);
}

Entity& create_entity(const Spawn& spawn, Step& step) {
  const Archetype& archetype = step.game[spawn.archetype];
  Entity& entity = step.state.entities.add();
  entity.archetype = spawn.archetype;
  entity.team = spawn.team;
  if (spawn.pose) entity.home = {spawn.pose->at, normalized(spawn.pose->yaw)};
  entity.npc = spawn.npc;
  for (const KnownSkill& known : archetype.skills)
    entity.skills.push_back({known.skill, known.rank});
  fill_base_attributes(archetype, step.rules.usual, entity.base_attributes);
  for (const auto& [attribute, value] : spawn.attributes)
    entity.base_attributes[index_of(attribute)] = value;
  begin_life(entity, entity.home, step);
  if (entity.npc) entity.home = entity.pose;
  return entity;
}

void remove_entity(Entity& entity, Step& step) {
  drop_queued(entity, Refusal::unknown_entity, step);
  step.events.emplace_back(Despawned{entity.id});
  step.state.departed.push_back({entity.id, std::move(entity.attributes)});
  step.state.entities.remove(entity);
}

void note_attacker(Entity& entity, EntityId attacker, const Step& step) {
  entity.attackers.note({attacker, step.now()}, oldest_assist(step));
}

void die(Entity& entity, const CastId& cause, Step& step) {
  interrupt(entity, step);
  drop_queued(entity, Refusal::dead, step);
  end_statuses(entity, step, [](const StatusInstance&) { return true; });
  entity.staggered_until = {};
  entity.forced_move = {};
  entity.route.clear();
  entity.give_up();
  if (const auto delay = step.game[entity.archetype].respawn)
    entity.respawns = step.now() + std::max(step.game.ticks(*delay), Tick{1});

  step.events.emplace_back(Died{entity.id, cause.caster, cause.skill,
                                entity.attackers.take(cause.caster, oldest_assist(step))});
}

}  // namespace riposte
