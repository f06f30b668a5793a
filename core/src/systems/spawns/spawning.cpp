#include "systems/spawns/spawning.hpp"

#include "riposte/world.hpp"
#include "systems/spawns/life.hpp"
#include "systems/statuses/attributes.hpp"

namespace riposte {

std::optional<Refusal> check_spawn(const Spawn& spawn, const Step& step) {
  if (index_of(spawn.archetype) >= step.game.archetypes.size()) return Refusal::unknown_archetype;
  if (index_of(spawn.team) > step.game.teams.size()) return Refusal::unknown_team;
  if (step.entities.size() >= max_entities) return Refusal::world_full;
  if (spawn.owner != EntityId::none && step.entities.find(spawn.owner) == nullptr)
    return Refusal::unknown_entity;
  if (spawn.lasts && (*spawn.lasts <= Duration{} || *spawn.lasts > max_duration))
    return Refusal::bad_value;
  for (const auto& [attribute, value] : spawn.attributes) {
    if (!can_set(attribute, value, step.game)) return Refusal::bad_value;
  }
  return spawn.pose ? check_place(spawn.pose->at, spawn.archetype, step) : std::nullopt;
}

Entity& announce_entity(const Spawn& spawn, std::size_t command, Step& step) {
  const std::size_t announcement = step.events.size();
  step.events.emplace_back();
  Entity& entity = create_entity(spawn, step);
  step.events[announcement] = Spawned{entity.id, command, step.entities.owner_of(entity)};
  return entity;
}

void spawn_queued(SpawnQueue& queue, Step& step) {
  for (const auto& [spawn, command] : queue) {
    if (const auto refusal = check_spawn(spawn, step)) {
      step.events.emplace_back(CommandRefused{command, *refusal});
      continue;
    }
    announce_entity(spawn, command, step);
  }
  if (!queue.empty())
    queue = SpawnQueue();  // A room can fill in one tick, and never need that much again.
}

Entity& create_entity(const Spawn& spawn, Step& step) {
  Entity& entity = step.entities.add(spawn.archetype);
  step.state.assists.resize(step.entities.slots().size());
  entity.team = spawn.team;
  entity.npc = spawn.npc;
  if (spawn.owner != EntityId::none || spawn.lasts) {
    step.entities.details.edit(entity).tenure.edit() = {
        .owner = step.credit_of(spawn.owner, step.entities.find(spawn.owner)),
        .commandable = spawn.owner != EntityId::none,
        .leaves =
            spawn.lasts ? std::optional(step.now() + step.game.ticks(*spawn.lasts)) : std::nullopt};
  }
  step.entities.relist(entity);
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
