#include "combat/life.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "combat/casts.hpp"

namespace riposte {
namespace {

const SpawnPoint* pick_spawn_point(TeamId team, Step& step) {
  const std::vector<SpawnPoint>& points = step.game.spawn_points;
  const auto count_for = [&](TeamId id) {
    return std::ranges::count(points, id, &SpawnPoint::team);
  };
  if (count_for(team) == 0) team = TeamId::none;
  const bool any_will_do = count_for(team) == 0;
  const std::int64_t choices = any_will_do ? std::ssize(points) : count_for(team);
  if (choices == 0) return nullptr;

  std::int64_t skip = step.state.random.between(0, choices - 1);
  return &*std::ranges::find_if(points, [&](const SpawnPoint& point) {
    return (any_will_do || point.team == team) && skip-- == 0;
  });
}

Pose draw_spawn_pose(TeamId team, Step& step) {
  const SpawnPoint* point = pick_spawn_point(team, step);
  if (point == nullptr) return {};

  const auto population = static_cast<double>(step.state.roster.size());
  const double roomy = point->spacing.count * std::sqrt(population / std::numbers::pi);
  const auto radius = static_cast<std::int64_t>(
      std::clamp<double>(roomy, point->radius.count, max_coordinate.count));
  for (;;) {
    const std::int64_t x = step.state.random.between(-radius, radius);
    const std::int64_t z = step.state.random.between(-radius, radius);
    Pose pose = point->pose;
    pose.at.x += Length(static_cast<std::int32_t>(x));
    pose.at.z += Length(static_cast<std::int32_t>(z));
    if ((x * x) + (z * z) <= radius * radius && in_world(pose.at)) return pose;
  }
}

}  // namespace

void begin_tick(Step& step) {
  const Tick now = step.state.tick += Tick{1};
  for (Entity& entity : step.entities()) {
    entity.pose_before = entity.pose;
    if (entity.casting && entity.casting->ends <= now) entity.casting.reset();
    if (entity.respawns == now) {
      begin_life(entity, step);
      step.events.emplace_back(Respawned{entity.id});
    }
  }
}

void begin_life(Entity& entity, Step& step) {
  const Archetype& archetype = step.game[entity.archetype];
  entity.place(entity.home ? *entity.home : draw_spawn_pose(entity.team, step), step.now());
  entity.health = archetype.health;
  entity.respawns.reset();
  entity.colliders_on = 0;
  for (std::size_t i = 0; i < archetype.colliders.size(); ++i) {
    if (archetype.colliders[i].on) entity.colliders_on |= ColliderSet{1} << i;
  }
}

void die(Entity& entity, const CastId& cause, Step& step) {
  interrupt(entity, step);
  entity.staggered_until = {};
  if (const auto delay = step.game[entity.archetype].respawn) {
    entity.respawns = step.now() + std::max(step.game.ticks(*delay), Tick{1});
  }
  step.events.emplace_back(Died{entity.id, cause.caster, cause.skill});
}

}  // namespace riposte
