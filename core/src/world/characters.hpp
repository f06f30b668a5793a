// The phases of a step that take characters out of a world, and bring them in.
#pragma once

#include <span>
#include <vector>

#include "storage/character_record.hpp"

namespace riposte {

/// Before the tick begins.
void withdraw_characters(std::span<const Command> commands, Step& step);

/// An import takes two phases, so that its character ends the tick exactly as it was exported.
/// This one, in the spawn phase, puts lifeless entities in their places.
std::vector<storage::DecodedCharacter> place_imports(std::span<const Command> commands,
                                                     std::span<const std::size_t> imports,
                                                     const storage::Dictionary& dictionary,
                                                     Step& step);
/// This one, after all others, gives them their state.
void finish_imports(std::span<const storage::DecodedCharacter> characters, Step step);

}  // namespace riposte
