// Finds the verdicts of a cast that height decided, which a view from above cannot show.
#pragma once

#include "tools/review/explanation.hpp"

namespace riposte::review {

enum class HeightCause : std::uint8_t {
  none,
  passed,  ///< It was missed, though from above the two overlap.
  map_shields,
  wall_shields,  ///< And that wall has a top or a base.
  map_stopped,   ///< A projectile ended on the map, short of it.
  cleared_wall,  ///< It was hit, over or under a wall.
  aimed,         ///< It was hit by an area that is pitched.
};

/// As it looks from above, with no heights.
Area flattened(Area area);

/// Its areas with the heights that they leave unsaid: a range is a sphere, and a projectile's
/// flight a ray.
std::vector<Area> areas_in_space(const Explanation& found, const Evidence& strike);

/// Whether its cover is tested along its area, and not on the line to a body's middle.
bool is_ray_strike(const Explanation& found, const Evidence& strike);

/// Where a ray or a sphere met one that it hit.
std::optional<Position> impact_on(const Explanation& found, const Nearby& nearby,
                                  const Evidence& strike);

HeightCause height_cause(const Explanation& found, const Nearby& nearby, const Evidence& strike);

}  // namespace riposte::review
