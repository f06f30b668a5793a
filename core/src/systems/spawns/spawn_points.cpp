#include "systems/spawns/spawn_points.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace riposte {
namespace {

constexpr int tries_nearby = 64;
constexpr int tries_in_all = 256;

SpawnPoint pick_spawn_point(TeamId team, Step& step) {
  std::span<const SpawnPoint> points = step.rules.spawn_points[index_of(team)];
  if (points.empty()) points = step.rules.spawn_points[index_of(TeamId::none)];
  if (points.empty()) points = step.game.spawn_points;
  if (points.empty()) return {.pose = {step.terrain.clamped({})}};
  return points[index_of(step.state.random.between(0, std::ssize(points) - 1))];
}

}  // namespace

Pose draw_spawn_pose(const Entity& entity, Step& step) {
  const SpawnPoint point = pick_spawn_point(entity.team, step);
  const Terrain& terrain = step.terrain;
  const auto population = static_cast<double>(step.entities.size());
  double spread =
      std::max(point.spacing.count * std::sqrt(population / std::numbers::pi), real(point.radius));
  for (int tries = 0; tries < tries_in_all; ++tries) {
    // First it looks on the point's own side of any wall, and then ever further afield.
    if (tries > tries_nearby) spread = (spread * 1.03) + 100;
    const auto radius = static_cast<std::int64_t>(std::min(spread, real(max_coordinate)));
    const Vec way{static_cast<double>(step.state.random.between(-radius, radius)),
                  static_cast<double>(step.state.random.between(-radius, radius))};
    const Position at = tries == tries_nearby ? point.pose.at : shifted(point.pose.at, way);
    if (tries < tries_nearby && (length(way) > spread || terrain.cuts(point.pose.at, at))) continue;
    if (terrain.in_bounds(at) && terrain.has_room(at, step.hull(entity)))
      return {at, point.pose.yaw};
  }
  return point.pose;
}

}  // namespace riposte
