// Internal: an entity with its summons, as it goes from one world to another.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "riposte/game.hpp"

namespace riposte {

struct ExportedCharacter {
  std::string bytes;  ///< They hold names and times left, and no id or tick of this world.
  std::vector<EntityId> members;  ///< The entity, and then its summons.
  std::vector<EntityId> others;   ///< Whom they refer to, such as the caster of a poison.
};

/// What importing a character would bring in.
struct CharacterPreview {
  ArchetypeId archetype{};
  TeamId team{};
  std::size_t members = 0;
  std::size_t others = 0;
  std::vector<std::string> notes;  ///< What it would lose, since the game no longer has that.
};

}  // namespace riposte
