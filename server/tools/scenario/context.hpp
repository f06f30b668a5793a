// What the parts of a scenario share: its cast of entities, and its clock.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "config/fields.hpp"
#include "game_file/names.hpp"
#include "riposte/world.hpp"

namespace riposte::scenario {

/// The first two ticks place the entities and set them up. Time 0 is the start of the next.
inline constexpr Tick set_up{2};

struct Context {
  const Game& game;
  const Names& names;
  /// The map's NPCs, as "ARCHETYPE" or "ARCHETYPE#2", and then the scenario's own. Ids count
  /// from 1.
  NameList entities{"entity"};
  /// Those that appear later are named in the same way. These are as an earlier run has found them.
  std::map<std::string, EntityId> spawned;
  /// The names that no run has yet found, each where it is first used.
  mutable std::map<std::string, Place> awaited;
  mutable bool names_spawned = false;
  Tick latest;                                 ///< Of the times that it names.
  std::map<EntityId, ArchetypeId> archetypes;  ///< Of those entities.

  [[nodiscard]] EntityId entity_of(const Node& node) const;
  [[nodiscard]] std::string name_of(EntityId entity) const;
  /// Gives one that has appeared the first free name of its archetype's.
  std::string name(EntityId entity, ArchetypeId archetype,
                   std::map<std::string, EntityId>& given) const;

  /// In ticks from time 0.
  Tick time_of(const Node& node) {
    Duration time{};
    read(node, time);
    if (time > std::chrono::hours(1)) node.fail("must be at most an hour");
    latest = std::max(latest, game.ticks(time));
    return game.ticks(time);
  }
};

/// Events, each with the time at which its tick began.
using Timeline = std::vector<std::pair<Tick, Event>>;

}  // namespace riposte::scenario
