// Reads a game's variables, and compiles its Lua files and the expressions that were met in it.
#pragma once

#include "config/fields.hpp"
#include "config/includes.hpp"
#include "game_file/names.hpp"

namespace riposte {

/// After all else has been read.
void read_scripts(Fields& fields, const Names& names, Includes& includes, Game& game);

/// A number, a flag or a text.
ScriptValue read_script_value(const Node& node);

}  // namespace riposte
