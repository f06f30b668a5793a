#include "systems/movement/pushes.hpp"

#include "systems/movement/leaps.hpp"
#include "systems/movement/motion.hpp"

namespace riposte {
namespace {

Position walked(Position from, Vec way, AtWall at_wall, const Locomotion& locomotion) {
  return locomotion.walk(locomotion.begin(from, {}), shifted(from, way), at_wall).at;
}

/// A step along a wall keeps only the part that lies along it, which gives the wall's direction.
Vec reflected(Position at_wall, Vec unit, const Locomotion& locomotion) {
  constexpr double probe = 200;
  const Vec along = offset(at_wall, walked(at_wall, unit * probe, AtWall::slide, locomotion));
  return (along * (2 / probe)) - unit;
}

/// Says whether it meets a wall. It is then in two parts, each with its share of the time.
bool start_bounce(const Entity& entity, const PushNumbers& push, const Step& step) {
  constexpr double least_left = 10;
  const Locomotion locomotion = step.locomotion(entity);
  const Position from = step.pose(entity).at;
  const double distance = length(push.way);
  const Position wall = walked(from, push.way, AtWall::stop, locomotion);
  const double left = distance - length(offset(from, wall));
  if (left < least_left || push.time < Tick{2}) return false;

  const Vec back = reflected(wall, push.way * (1 / distance), locomotion) * (left * push.bounce);
  const Position end = walked(wall, back, AtWall::stop, locomotion);
  const auto ticks = static_cast<double>(push.time.count);
  const Tick first(std::clamp<std::int64_t>(nearest_whole(ticks * (1 - (left / distance))), 1,
                                            push.time.count - 1));
  ForcedMove move{wall, first};
  if (push.height > Length{}) {
    const double share = static_cast<double>(first.count) / ticks;
    move = arc_to(shifted3(wall, {0, 4 * real(push.height) * share * (1 - share), 0}), push.height,
                  push.time);
    move.left = first;
  }
  move.rebounds = true;
  force_move(entity, move, step);
  step.entities.details.edit(entity).extras.edit().rebound = {end, push.time - first};
  return true;
}

}  // namespace

void start_push(const Entity& entity, const PushNumbers& push, const Step& step) {
  if (push.bounce > 0 && start_bounce(entity, push, step)) return;
  const Position goal = shifted(step.pose(entity).at, push.way);
  if (push.height > Length{} || step.entities.details[entity].forced_move.pull > 0) {
    start_leap(entity, goal, push.height, push.time, step);
  } else {
    force_move(entity, {goal, push.time}, step);
  }
}

}  // namespace riposte
