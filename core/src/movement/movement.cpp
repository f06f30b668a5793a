#include "movement/movement.hpp"

namespace riposte {
namespace {

void glide(Entity& entity, const Step& step) {
  Glide& glide = entity.glide;
  const Position goal = interpolate(entity.pose, {glide.to}, 1, glide.left.count).at;
  entity.pose.at = step.terrain().move(entity.pose.at, goal, step.bulk(entity), AtWall::stop);
  glide.left -= Tick{1};
  if (glide.left == Tick{} || entity.pose.at != goal) glide = {};
}

/// Returns false if a wall leaves it no way forward.
bool walk_to(Position goal, Entity& entity, const Solids& solids, const Step& step) {
  const Slot slot = step.state.roster.slot_of(entity);
  const Position start = entity.pose_before.at;
  const Position steered = solids.steer(slot, start, goal);
  const Position end =
      step.terrain().move(entity.pose.at, steered, step.bulk(entity), AtWall::slide);
  const bool stuck = end == entity.pose.at && end != steered;
  if (solids.allow(slot, start, end)) entity.pose.at = end;
  return !stuck;
}

void follow_route(Entity& entity, const Solids& solids, const Step& step) {
  double stride = static_cast<double>(entity.speed.count) / step.game.tick_rate;
  while (!entity.route.empty() && stride > 0) {
    const Position waypoint{entity.route.back().x, entity.pose.at.y, entity.route.back().z};
    const Vec way = offset(entity.pose.at, waypoint);
    const double left = length(way);
    if (left > 0 && !entity.casting) entity.pose.yaw = bearing(entity.pose.at, waypoint);
    const Position goal =
        left <= stride ? waypoint : shifted(entity.pose.at, way * (stride / left));
    if (!walk_to(goal, entity, solids, step)) entity.route.clear();
    if (entity.pose.at != waypoint) return;
    entity.route.pop_back();
    stride -= left;
  }
}

}  // namespace

void move_entities(Solids& solids, Step& step) {
  solids.survey(step);
  for (Entity& entity : step.entities()) {
    if (entity.glide.left > Tick{}) {
      glide(entity, step);
      continue;
    }
    if (!entity.able(step.now())) continue;
    if (entity.casting && step.game[entity.casting.skill()].footing == Footing::rooted) continue;
    entity.pose.yaw = std::exchange(entity.turning_to, std::nullopt).value_or(entity.pose.yaw);
    if (entity.has(Trait::root)) continue;
    if (entity.heading != Heading{}) {
      walk_to(stride(entity.pose.at, entity.heading, entity.speed, step.game.tick_rate,
                     entity.remainder),
              entity, solids, step);
    } else if (!entity.route.empty() &&
               !(entity.casting && step.game[entity.casting.skill()].footing == Footing::still)) {
      follow_route(entity, solids, step);
    }
  }
}

}  // namespace riposte
