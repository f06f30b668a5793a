// Reads what stands on the map: walls, spawn points, NPCs and triggers.
#pragma once

#include "config/fields.hpp"
#include "game_file/names.hpp"

namespace riposte {

void read_bounds(const Node& node, MapBounds& bounds);

/// From the top of the file.
void read_map(Fields& fields, const Names& names, Game& game);

}  // namespace riposte
