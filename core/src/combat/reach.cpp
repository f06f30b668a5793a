// Estimates how far a skill reaches.
#include <algorithm>

#include "common/match.hpp"
#include "geometry/body.hpp"
#include "geometry/placed_area.hpp"
#include "riposte/game.hpp"

namespace riposte {
namespace {

std::int64_t reach_of(const Game& game, const Swing& swing) {
  std::int64_t reach = 0;
  for (const Archetype& archetype : game.archetypes) {
    for (const Collider& collider : archetype.colliders) {
      if (std::ranges::find(swing.hitboxes, collider.name) == swing.hitboxes.end()) continue;
      reach = std::max<std::int64_t>(
          reach, collider.body.at.z.count + bounding_radius(collider.body.shape));
    }
  }
  return reach;
}

}  // namespace

Length reach_of(const Game& game, const Skill& skill) {
  if (skill.aim == Aim::point || skill.aim == Aim::unit) return skill.range;
  std::int64_t reach = 0;
  for (const Strike& strike : skill.strikes) {
    reach = std::max(reach, match(
                                strike.delivery, [](Direct) { return std::int64_t{0}; },
                                [](const Area& area) { return PlacedArea(area).bounds().max_z; },
                                [&](const Swing& swing) { return reach_of(game, swing); }));
  }
  return Length(static_cast<std::int32_t>(std::min<std::int64_t>(reach, max_size.count)));
}

}  // namespace riposte
