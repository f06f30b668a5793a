// Reads the [archetype.NAME] tables, and colliders wherever they stand.
#pragma once

#include "game_file/names.hpp"
#include "riposte/game.hpp"

namespace riposte {

Archetype read_archetype(const std::string& name, const Node& node, const Names& names);

/// `role` is the one that it has unless it says otherwise.
Collider read_collider(const std::string& name, const Node& node, Role role, const Names& names);

}  // namespace riposte
