// Reads the [skill.NAME] tables.
#pragma once

#include "game_file/names.hpp"
#include "riposte/game.hpp"

namespace riposte {

/// `stagger` is that of a strike that deals damage and names none of its own.
Skill read_skill(const std::string& name, const Node& node, const Names& names, Duration stagger);

}  // namespace riposte
