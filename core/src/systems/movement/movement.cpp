#include "systems/movement/movement.hpp"

#include "systems/anticheat/claimed_moves.hpp"

namespace riposte {
namespace {

void forced_move(Entity& entity, const Step& step) {
  ForcedMove& forced_move = entity.forced_move;
  const Position goal = interpolate(entity.pose, {forced_move.to}, 1, forced_move.left.count).at;
  entity.pose.at = step.terrain().move(entity.pose.at, goal, step.hull(entity), AtWall::stop);
  entity.displaced = step.now();

  forced_move.left -= Tick{1};
  if (forced_move.left == Tick{} || entity.pose.at != goal) forced_move = {};
}

/// Returns false if a wall leaves it no way forward.
bool walk_to(Position goal, Entity& entity, const Solids& solids, const Step& step) {
  const Slot slot = step.state.entities.slot_of(entity);
  const Position start = entity.pose_before.at;
  const Position steered = solids.steer(slot, start, goal);
  const Position end =
      step.terrain().move(entity.pose.at, steered, step.hull(entity), AtWall::slide);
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

/// Returns whether it moved, or was kept from moving, by anything but strides.
bool move(Entity& entity, const Solids& solids, const Step& step) {
  if (entity.forced_move.left > Tick{}) {
    forced_move(entity, step);
    return true;
  }
  const Footing footing =
      entity.casting ? step.game[entity.casting.skill()].footing : Footing::free;
  if (!entity.able(step.now()) || footing == Footing::rooted) return true;
  entity.pose.yaw = std::exchange(entity.turning_to, std::nullopt).value_or(entity.pose.yaw);
  if (entity.has(Trait::root) ||
      (footing == Footing::still && step.now() < entity.casting.timing.recovers))
    return true;

  const auto walk = [&](Heading heading) {
    if (heading != Heading{})
      walk_to(stride(entity.pose.at, heading, entity.speed, step.game.tick_rate, entity.remainder),
              entity, solids, step);
  };
  if (entity.heading == Heading{} && entity.route.empty()) {
    std::ranges::for_each(entity.strides, walk);
    return false;
  }
  walk(entity.heading);
  if (entity.heading == Heading{}) follow_route(entity, solids, step);
  return true;
}

}  // namespace

void move_entities(Solids& solids, Step& step) {
  solids.survey(step);
  const int most_saved = step.game.tick_rate / 2;
  for (Entity& entity : step.entities()) {
    if (entity.id == EntityId::none) continue;
    const bool glides = entity.forced_move.left > Tick{};
    const bool occupied = move(entity, solids, step);
    if (step.game[entity.archetype].movement == Movement::claimed)
      earn_distance(entity, !occupied, glides, step);
    const int spent = std::max(occupied ? 1 : 0, static_cast<int>(entity.strides.size()));
    entity.saved_strides = std::min(entity.saved_strides + 1 - spent, most_saved);
    entity.strides.clear();
  }
}

}  // namespace riposte
