// Decides what stops a walker at the borders of a map's floors.
#pragma once

#include "tools/map/level.hpp"

namespace riposte::maps {

class Voxels;

/// Every border stops walkers, up to the next floor above it.
void add_closed_edges(MapData& map);

/// Looks past each border for a floor to drop or jump to, and adds lintels and links too.
void add_probed_edges(const Voxels& voxels, MapData& map);

}  // namespace riposte::maps
