// Compiles a game's Lua files and expressions into the program that its worlds call.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/source_file.hpp"
#include "config/value.hpp"
#include "riposte/script.hpp"

namespace riposte::script {

struct ExpressionSource {
  std::string text;
  ScriptPlace place;
  bool condition = false;  ///< Or else a number.
};

struct Sources {
  std::vector<SourceFile> files;              ///< In the order in which they run.
  std::vector<ExpressionSource> expressions;  ///< By id.
  std::vector<std::string> tags;              ///< By bit.
};

/// It takes only names from the game, which need not be sound yet. It adds its mistakes to those.
std::shared_ptr<const ScriptProgram> compile(Sources sources, const Game& game,
                                             std::vector<Mistake>& mistakes);

/// Such as "Lua 5.4.4".
std::string_view language();

/// All that a script can name, such as "find", "Unit:apply", "Event.damage" and "skill.on_hit".
std::vector<std::string> api_names();

}  // namespace riposte::script
