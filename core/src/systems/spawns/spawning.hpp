// The spawn phase. Adding an entity can move every other in memory, so it is done only here, where
// no other phase holds a reference to one.
#pragma once

#include <optional>
#include <vector>

#include "systems/step.hpp"

namespace riposte {

struct QueuedSpawn {
  Spawn spawn;
  std::size_t command = 0;  ///< Its index among the step's commands.
};

using SpawnQueue = std::vector<QueuedSpawn>;

/// Creates or refuses each in turn, and empties the queue.
void spawn_queued(SpawnQueue& queue, Step& step);
/// With no check and no `Spawned`, for the NPCs that a world starts with.
Entity& create_entity(const Spawn& spawn, Step& step);
/// Reports it too, before the events of its passives.
Entity& announce_entity(const Spawn& spawn, std::size_t command, Step& step);
std::optional<Refusal> check_spawn(const Spawn& spawn, const Step& step);

/// Whether one of that archetype can be put there.
std::optional<Refusal> check_place(Position at, ArchetypeId archetype, const Step& step);

}  // namespace riposte
