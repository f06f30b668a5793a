#include "systems/spawns/spawn_points.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace riposte {
namespace {

constexpr int tries_nearby = 64;
constexpr int tries_in_all = 256;

/// The floor there, unless it is one from which an entity could not walk to the point's middle.
std::optional<Position> on_same_island(Position at, FloorPoint middle, Navigator& navigator) {
  at.y = middle.at.y;
  const auto point = navigator.locate(at, 1000 + length(offset(middle.at, at)));
  const CornerGraph& graph = *navigator.graph();
  const bool joined = point && graph.island_of(point->floor) == graph.island_of(middle.floor) &&
                      navigator.keeps_to_floors(*point, *point);
  return joined ? std::optional(point->at) : std::nullopt;
}

SpawnPoint pick_spawn_point(TeamId team, Step& step) {
  std::span<const SpawnPoint> points = step.rules.spawn_points[index_of(team)];
  if (points.empty()) points = step.rules.spawn_points[index_of(TeamId::none)];
  if (points.empty()) points = step.game.spawn_points;
  if (points.empty()) return {.pose = {step.terrain.clamped({})}};
  return points[index_of(step.state.random.between(0, std::ssize(points) - 1))];
}

}  // namespace

Pose draw_spawn_pose(const Entity& entity, Step& step) {
  SpawnPoint point = pick_spawn_point(entity.team, step);
  point.pose.at = step.locomotion(entity).placed_at(point.pose.at).value_or(point.pose.at);
  Navigator navigator = step.navigator(entity);
  const auto middle = navigator.graph() != nullptr
                          ? navigator.nearest_room(point.pose.at, point.pose.at)
                          : std::nullopt;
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
    if (tries < tries_nearby && (length(way) > spread || terrain.walls_cut(point.pose.at, at)))
      continue;
    const auto place = middle ? on_same_island(at, *middle, navigator) : at;
    if (place && terrain.in_bounds(*place) && terrain.has_room(*place, step.hull(entity)))
      return {*place, point.pose.yaw};
  }
  return {middle ? middle->at : point.pose.at, point.pose.yaw};
}

}  // namespace riposte
