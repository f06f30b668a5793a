// What a room knows of the characters that parcels have brought or taken. It follows from the
// room's notes alone.
#pragma once

#include <map>
#include <string>

#include "journal/entry.hpp"

namespace riposte::journal {

/// So many are remembered at the least, beside those that are in the room.
inline constexpr std::size_t characters_kept = 8192;

struct KnownCharacter {
  std::uint64_t generation = 0;    ///< The latest that the room has made or met.
  std::optional<Imported> answer;  ///< To the latest import, without its parcel.
  std::optional<Settled> settled;  ///< The latest hand-off from this room.
  std::string ticket;              ///< Of the player who is to follow that, while it is away.
  WallTime changed{};
  std::string saved_for;  ///< The player who has left with its last parcel, until it comes back.
  WallTime old_tokens{};  ///< That player's tokens are old up to this "iat".
};

struct CharacterTable {
  // All but the second are by the character's id, which is in at most one of the last three.
  std::map<std::string, KnownCharacter> known;
  std::map<EntityId, std::string> present;
  std::map<std::string, StagedCharacter> staged;
  std::map<std::string, Exported> frozen;

  void apply(const Note& note, WallTime time, Tick tick);
};

}  // namespace riposte::journal
