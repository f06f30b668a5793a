// Draws the ground from above: a map's floors and edges, and walls.
#pragma once

#include "riposte/game.hpp"
#include "riposte/map.hpp"
#include "tools/review/svg.hpp"

namespace riposte::review {

/// A floor that is wholly above `ceiling` gives way to any that is under it. Gives the heights of
/// the floors that it drew, if any.
std::optional<HeightBand> draw_floors(const Map& map, Length ceiling, SvgPanel& panel);

void draw_wall(const Wall& wall, SvgPanel& panel);

}  // namespace riposte::review
