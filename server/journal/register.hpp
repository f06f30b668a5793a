// What a room remembers beside its world. It follows from the room's entries alone.
#pragma once

#include <map>
#include <string>

#include "journal/entry.hpp"

namespace riposte::journal {

struct Departure {
  std::string player;
  Tick tick;
};
RIPOSTE_FIELDS(Departure, player, tick)

struct Register {
  std::map<EntityId, Joined> players;
  /// The latest few thousand, since a kill can be credited after its killer has left.
  std::map<EntityId, Departure> departed;

  void apply(const Entry& entry);
  /// Null if no player has or had that entity.
  [[nodiscard]] const std::string* player_of(EntityId entity) const;
};
RIPOSTE_FIELDS(Register, players, departed)

struct RoomCheckpoint {
  std::string world;
  Register room;
};
RIPOSTE_FIELDS(RoomCheckpoint, world, room)

}  // namespace riposte::journal
