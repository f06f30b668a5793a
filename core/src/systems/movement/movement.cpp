// Most entities only stand or walk along a held heading. Those have a `Pace`, and are moved
// together, column by column. The rest are on the worklist, and are moved one at a time.
#include "systems/movement/movement.hpp"

#include "systems/anticheat/claimed_moves.hpp"

namespace riposte {
namespace {

int most_saved_strides(const Game& game) { return game.tick_rate / 2; }

void carry_on_forced_move(const Entity& entity, const Step& step) {
  Details& details = step.entities.details.edit(entity);
  ForcedMove& forced = details.forced_move;
  Pose& pose = step.pose(entity);
  const Position goal = interpolate(pose, {forced.to}, 1, forced.left.count).at;
  pose.at = step.terrain.move(pose.at, goal, step.hull(entity), AtWall::stop);
  details.displaced = step.now();
  forced.left -= Tick{1};
  if (forced.left == Tick{} || pose.at != goal) forced = {};
}

/// Returns false if a wall leaves it no way forward.
bool walk_to(Position goal, Slot slot, const Solids& solids, const Step& step) {
  Position& at = step.pose(slot).at;
  const Position start = step.entities.pose_before[slot].at;
  const Position steered = solids.steer(slot, start, goal);
  const Position end =
      step.terrain.move(at, steered, step.hull(step.entities[slot]), AtWall::slide);
  const bool stuck = end == at && end != steered;
  if (solids.allow(slot, start, end)) at = end;
  return !stuck;
}

void follow_route(const Entity& entity, const Solids& solids, const Step& step) {
  std::vector<GroundPoint>& route = step.entities.details.edit(entity).route;
  Pose& pose = step.pose(entity);
  double stride = static_cast<double>(step.entities.speed[entity].count) / step.game.tick_rate;
  while (!route.empty() && stride > 0) {
    const Position waypoint{route.front().x, pose.at.y, route.front().z};
    const Vec way = offset(pose.at, waypoint);
    const double left = length(way);
    if (left > 0 && step.entities.cast_of(entity) == nullptr) pose.yaw = bearing(pose.at, waypoint);
    const Position goal = left <= stride ? waypoint : shifted(pose.at, way * (stride / left));
    if (!walk_to(goal, entity.slot, solids, step)) route.clear();
    if (pose.at != waypoint || route.empty()) return;
    route.erase(route.begin());
    stride -= left;
  }
}

/// Returns whether it moved by anything but strides.
bool walk(const Entity& entity, const Solids& solids, const Step& step) {
  Entities& entities = step.entities;
  const auto stride_on = [&](Heading heading) {
    if (heading == Heading{}) return;
    walk_to(stride(entities.pose[entity].at, heading, entities.speed[entity], step.game.tick_rate,
                   entities.remainder[entity]),
            entity.slot, solids, step);
  };
  if (entities.heading[entity] != Heading{}) {
    stride_on(entities.heading[entity]);
  } else if (!entities.details[entity].route.empty()) {
    follow_route(entity, solids, step);
  } else {
    std::ranges::for_each(entities.strides[entity], stride_on);
    return false;
  }
  return true;
}

/// Either moves it, or gives it a pace. Returns whether it can leave the worklist.
bool move_one(const Entity& entity, const Solids& solids, const Step& step) {
  Entities& entities = step.entities;
  const Details& details = entities.details[entity];
  const CastState* cast = entities.cast_of(entity);
  const Footing footing = cast != nullptr ? step.game[cast->skill()].footing : Footing::free;
  const bool forced = details.forced_move.left > Tick{};
  const bool turns = !forced && entity.able(step.now()) && footing != Footing::rooted;
  const bool walks = turns && !entity.has(Trait::root) &&
                     (footing != Footing::still || cast->timing.recovers <= step.now());
  const bool claimed = step.game[entity.archetype].movement == Movement::claimed;
  const bool settled = !forced && !claimed && details.route.empty();
  std::vector<Heading>& strides = entities.strides[entity];

  if (turns) {
    Angle& yaw = entities.pose[entity].yaw;
    yaw = std::exchange(entities.turning_to[entity], std::nullopt).value_or(yaw);
  }
  if (walks && settled && strides.empty()) {
    entities.pace[entity] = {entities.speed[entity].count};
    return true;
  }

  entities.pace[entity] = {};
  if (forced) carry_on_forced_move(entity, step);
  const bool occupied = !walks || walk(entity, solids, step);
  if (claimed) earn_distance(entity, !occupied, forced, step);
  const int spent = std::max(occupied ? 1 : 0, static_cast<int>(strides.size()));
  int& saved = entities.saved_strides[entity];
  saved = std::min(saved + 1 - spent, most_saved_strides(step.game));
  strides.clear();
  // Only settling ends these, and that puts it back.
  return settled && (!entity.alive() || entity.has(Trait::stun));
}

void move_at_pace(MovementMemory& memory, const Step& step) {
  Entities& entities = step.entities;
  const std::span<const Pace> paces = entities.pace.all();
  const std::span<const Heading> headings = entities.heading.all();
  const std::span<Pose> poses = entities.pose.all();
  memory.displacements.resize(paces.size());
  memory.stride_all(
      {headings, paces, entities.remainder.all(), memory.displacements, step.game.tick_rate});

  const int most_saved = most_saved_strides(step.game);
  const bool among_walls = step.terrain.has_walls();
  const bool among_solids = memory.solids.constrains_any();
  const std::span<const Displacement> displacements = memory.displacements;
  for (Slot slot = 0; slot < paces.size(); ++slot) {
    if (paces[slot].speed == Pace::none) continue;
    if (headings[slot] == Heading{}) {
      entities.saved_strides[slot] = std::min(entities.saved_strides[slot] + 1, most_saved);
      continue;
    }
    const auto [x, z] = displacements[slot];
    Position& at = poses[slot].at;
    if (among_walls || (among_solids && memory.solids.constrains(slot))) {
      walk_to(advanced(at, x, z), slot, memory.solids, step);
    } else {
      at = step.terrain.clamped({at.x + Length(x), at.y, at.z + Length(z)});
    }
  }
}

}  // namespace

void move_entities(MovementMemory& memory, Step& step) {
  memory.solids.survey(step);
  for (const Slot slot : step.lists().moving) {
    if (move_one(step.entities[slot], memory.solids, step)) step.lists().moving.erase(slot);
  }
  move_at_pace(memory, step);
}

}  // namespace riposte
