#include "systems/spawns/spawning.hpp"

#include "riposte/world.hpp"
#include "systems/spawns/life.hpp"
#include "systems/statuses/attributes.hpp"

namespace riposte {
namespace {

std::optional<Refusal> check_spawn(const Spawn& spawn, const Step& step) {
  if (index_of(spawn.archetype) >= step.game.archetypes.size()) return Refusal::unknown_archetype;
  if (index_of(spawn.team) > step.game.teams.size()) return Refusal::unknown_team;
  if (step.entities.size() >= max_entities) return Refusal::world_full;
  for (const auto& [attribute, value] : spawn.attributes) {
    if (!can_set(attribute, value, step.game)) return Refusal::bad_value;
  }
  return spawn.pose ? check_place(spawn.pose->at, spawn.archetype, step) : std::nullopt;
}

}  // namespace

void spawn_queued(SpawnQueue& queue, Step& step) {
  for (const auto& [spawn, command] : queue) {
    if (const auto refusal = check_spawn(spawn, step)) {
      step.events.emplace_back(CommandRefused{command, *refusal});
      continue;
    }
    // It is announced before the events of its passives.
    const std::size_t announcement = step.events.size();
    step.events.emplace_back();
    const EntityId id = create_entity(spawn, step).id;
    step.events[announcement] = Spawned{id, command};
  }
  queue = SpawnQueue();  // A room can fill in one tick, and never need that much again.
}

void finish_spawning(SpawnQueue& queue, Step& step) {
  spawn_queued(queue, step);
  step.entities.tidy();
}

Entity& create_entity(const Spawn& spawn, Step& step) {
  Entity& entity = step.entities.add(spawn.archetype);
  step.state.assists.resize(step.entities.slots().size());
  entity.team = spawn.team;
  entity.npc = spawn.npc;
  for (const auto& [attribute, value] : spawn.attributes)
    set_base_attribute(entity, attribute, value, step.entities);
  begin_life(entity, spawn.pose, step);
  if (spawn.pose || entity.npc) step.entities.details.edit(entity).home = step.pose(entity);
  return entity;
}

std::optional<Refusal> check_place(Position at, ArchetypeId archetype, const Step& step) {
  if (!step.terrain.in_bounds(at)) return Refusal::out_of_world;
  const Mobility& mobility = step.rules[archetype].mobility;
  const auto placed = Locomotion(step.terrain, mobility).placed_at(at);
  if (!placed) return Refusal::out_of_world;
  if (!step.terrain.has_room(*placed, mobility.hull)) return Refusal::blocked;
  return std::nullopt;
}

}  // namespace riposte
