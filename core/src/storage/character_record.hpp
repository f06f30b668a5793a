// What is stored of a character: a part of a world's record, in ids and times of its own. Its
// members are numbered from 1, and those whom they refer to come next. Its present is tick 0.
#pragma once

#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "riposte/character.hpp"
#include "storage/migration.hpp"

namespace riposte::storage {

/// A character's bytes are one field, with this as its tag. A new field needs no new version.
inline constexpr Tag character_version = 1;

ExportedCharacter export_character(const Entity& entity, const State& state,
                                   const Dictionary& dictionary);

/// It is sound, and fits the game for which it was decoded.
struct DecodedCharacter {
  WorldRecord part;  ///< Without the summons whose archetypes have gone.
  std::size_t members = 0;
  Migration migration;
};

/// It borrows the rules.
tl::expected<DecodedCharacter, Flaw> decode_character(std::string_view bytes, const Rules& rules,
                                                      const Dictionary& dictionary);

/// Makes every time in it that much later.
void shift_times(WorldRecord& part, Tick by);
/// Gives each entity, and each record of a cast, another number.
void renumber(WorldRecord& part, const std::function<EntityId(EntityId)>& entity,
              const std::function<std::uint32_t(std::uint32_t)>& cast);

}  // namespace riposte::storage
