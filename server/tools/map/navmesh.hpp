// Makes floors of a navigation mesh that is already baked, and keeps its outline.
#pragma once

#include "tools/map/level.hpp"

namespace riposte::maps {

/// Sets the map's points and floors. Points meet if they are within `weld_range` millimetres from
/// above, and within the map's `step` in height.
void add_navmesh_floors(const Level& mesh, double weld_range, MapData& map);

}  // namespace riposte::maps
