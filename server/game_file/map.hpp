// Reads the ground, and what stands on it: walls, links, spawn points, NPCs and triggers.
#pragma once

#include "config/fields.hpp"
#include "config/includes.hpp"
#include "game_file/names.hpp"

namespace riposte {

void read_bounds(const Node& node, MapBounds& bounds);
/// From the `game` table: its map file, gravity and paths.
void read_ground(Fields& fields, Includes& includes, Game& game);

/// From the top of the file.
void read_map(Fields& fields, const Names& names, Game& game);

}  // namespace riposte
