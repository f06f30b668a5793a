// A character as a backend holds it: the world's part of it, and the room's.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "journal/room_metadata.hpp"

namespace riposte::journal {

/// A parcel's bytes are one field with this as its tag, and then a CRC-32 of that. A new field
/// needs no new version.
inline constexpr std::uint32_t parcel_version = 1;

/// Someone to whom a character refers, as the room that exported it knew them.
struct ParcelReference {
  EntityId entity{};
  std::string player;
};

struct CharacterParcel {
  ParcelId id;
  std::string player;  ///< Empty for an NPC.
  std::string name;
  // With these three, the player of a hand-off resumes its session at the destination.
  std::string to;
  std::string ticket;
  std::uint64_t last_input = 0;
  std::string origin;  ///< The instance of the room that made it.
  // These three are as in an `ExportedCharacter`.
  std::vector<ParcelReference> others;
  std::vector<std::pair<std::uint32_t, Properties>> properties;  ///< By the member's place.
  std::string state;
};

std::string encode(const CharacterParcel& parcel);
/// Empty if it is damaged, or from a later release.
std::optional<CharacterParcel> decode_parcel(std::string_view bytes);

}  // namespace riposte::journal
