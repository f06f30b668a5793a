// Repairs the triangles that give a baked floor its heights.
#pragma once

#include "tools/map/level.hpp"

namespace riposte::maps {

/// Afterwards they cover the floor once, and each has an area.
void mend_surface(Floor& floor, std::span<const Position> points);

}  // namespace riposte::maps
