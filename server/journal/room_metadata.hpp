// What a room remembers beside its world. It follows from the room's entries alone.
#pragma once

#include <map>
#include <set>

#include "journal/character_table.hpp"
#include "journal/entry.hpp"

namespace riposte::journal {

struct Departure {
  std::string player;
  Tick tick;
};

/// Of its violations, as it left.
struct PlayerScore {
  double score = 0;
  Tick tick;
};

/// Of a batch that had a key.
struct Receipt {
  std::uint64_t number = 0;  ///< Later ones have greater.
  std::string digest;
  std::string answer;
};

using Properties = std::map<std::string, Property>;

struct RoomMetadata {
  std::map<EntityId, Joined> players;
  /// The latest few thousand, since a kill can be credited after its killer has left.
  std::map<EntityId, Departure> departed;
  std::map<EntityId, std::uint64_t> last_said;  ///< The input of each player's last message.
  std::map<std::string, WallTime> kicked;       ///< The latest few thousand.
  std::map<EntityId, Properties> properties;
  std::map<std::string, Receipt> receipts;  ///< The latest few thousand, by key.
  std::uint64_t last_receipt = 0;
  std::uint64_t receipt_bytes = 0;
  bool paused = false;
  std::uint32_t epoch = 0;
  std::map<EntityId, Tick> dropped;  ///< Those that have not resumed.
  // A server can stop between a decision and the tick that carries it out.
  std::set<EntityId> leaving;           ///< Their players have left, and they are yet to despawn.
  std::set<EntityId> flagged_for_kick;  ///< Their players are yet to leave.

  std::map<EntityId, Lingering> lingering;
  std::map<std::string, PlayerScore> scores;  ///< The latest few thousand.
  CharacterTable characters;
  bool saves_characters = false;
  bool frozen = false;

  void apply(const Entry& entry);
  /// When the room moves to another game.
  void renumber(const Game& from, const Game& to);
  /// Null if no player has or had that entity.
  [[nodiscard]] const std::string* player_of(EntityId entity) const;
};

void renumber_player(Joined& joined, const Game& from, const Game& to);

/// Fills in the players of the entities that the results name.
void name_players(Results& results, const RoomMetadata& room);

struct RoomCheckpoint {
  std::string world;  ///< Or its referee.
  RoomMetadata room;
};

}  // namespace riposte::journal
