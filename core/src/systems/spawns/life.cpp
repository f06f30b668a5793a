#include "systems/spawns/life.hpp"

#include <algorithm>

#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/movement/motion.hpp"
#include "systems/spawns/spawn_points.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {

void begin_life(Entity& entity, std::optional<Pose> pose, Step& step) {
  Entities& entities = step.entities;
  const Archetype& archetype = step.game[entity.archetype];
  place(entity, pose ? *pose : draw_spawn_pose(entity, step), step);
  entity.born = step.now();
  entities.details.edit(entity).respawns.reset();
  entities.colliders_on[entity] = 0;
  for (std::size_t i = 0; i < archetype.colliders.size(); ++i) {
    if (archetype.colliders[i].on) entities.colliders_on[entity] |= ColliderSet{1} << i;
  }
  entity.health = max_health;
  settle(entity, step);
  for (const StatusId passive : archetype.passives) {
    add_status(entity, passive, {{entity.id, no_skill}, entity.team}, std::nullopt,
               {step.game, 1, entities.attributes[entity], entities.attributes[entity]}, step);
  }
  entity.health = max_health;  // Settling brings it down to what its passives now allow.
  settle(entity, step);
  fill_pools(entity, entities);
}

void revive(Entity& entity, std::optional<Pose> pose, Step& step) {
  step.events.emplace_back(Respawned{entity.id});
  begin_life(entity, pose, step);
}

void respawn_due(Step& step) {
  for (const Slot slot : step.lists().respawning) {
    const Details& details = step.entities.details[slot];
    if (details.respawns > step.now()) continue;
    if (details.respawns == step.now()) revive(step.entities[slot], details.home, step);
    step.lists().respawning.erase(slot);
  }
}

void die(Entity& entity, const CastId& cause, Step& step) {
  interrupt(entity, step);
  drop_queued(entity, Refusal::dead, step);
  end_statuses(entity, step, [](const StatusInstance&) { return true; });
  entity.staggered_until = {};
  if (step.entities.details[entity].forced_move.pull == 0) force_move(entity, {}, step);
  give_up(entity, step);
  Details& details = step.entities.details.edit(entity);
  details.route.clear();
  details.journey = {};
  if (const auto delay = step.game[entity.archetype].respawn) {
    details.respawns = step.now() + std::max(step.game.ticks(*delay), Tick{1});
    step.lists().respawning.insert(entity);
  }
  step.lists().changed.insert(entity);

  Died died{entity.id, cause.caster, cause.skill};
  for (const Attacker attacker : step.state.assists.attackers_of(entity.slot)) {
    if (attacker.entity != cause.caster) died.assists.push_back(attacker.entity);
  }
  step.state.assists.set_attackers(entity.slot, {});
  step.events.emplace_back(std::move(died));
}

void remove_entity(Entity& entity, Step& step) {
  drop_queued(entity, Refusal::unknown_entity, step);
  step.events.emplace_back(Despawned{entity.id});
  const std::span<const double> attributes = step.entities.attributes[entity];
  step.state.departed[entity.id].assign(attributes.begin(), attributes.end());
  step.state.assists.set_attackers(entity.slot, {});
  step.entities.remove(entity);
}

void forget_departed(Step& step) {
  State& state = step.state;
  if (state.departed.empty() || step.now().count % step.game.tick_rate != 0) return;
  std::vector<EntityId> named;
  const auto name_casters = [&](const auto& things) {
    for (const auto& thing : things) named.push_back(thing.source.cast.caster);
  };
  name_casters(state.triggered_casts);
  name_casters(state.zones);
  name_casters(state.projectiles);
  for (const Slot slot : step.lists().with_statuses) name_casters(step.entities.statuses[slot]);
  std::ranges::sort(named);
  std::erase_if(state.departed,
                [&](const auto& gone) { return !std::ranges::binary_search(named, gone.first); });
}

}  // namespace riposte
