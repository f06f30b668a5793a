// Most entities only stand or walk along a held heading. Those have a `Pace`, and are moved
// together, column by column. The rest are on the worklist, and are moved one at a time.
#include "systems/movement/movement.hpp"

#include "base/prefetch.hpp"
#include "systems/anticheat/claimed_moves.hpp"
#include "systems/movement/leaps.hpp"

namespace riposte {
namespace {

int most_saved_strides(const Game& game) { return game.tick_rate / 2; }

void rebound(Details& details) {
  const auto [to, left] = std::exchange(details.extras.edit().rebound, {});
  details.forced_move = {to, left, false, details.forced_move.pull};
}

void carry_on_forced_move(Entity& entity, const Step& step) {
  Details& details = step.entities.details.edit(entity);
  ForcedMove& forced = details.forced_move;
  Pose& pose = step.pose(entity);
  details.displaced = step.now();
  if (forced.blink) {
    blink(entity, forced.to, step);
    return;
  }
  if (Leap leap = forced.leap(); leap.left > Tick{}) {
    pose.at = leap_on(pose.at, leap);
    details.fall.loose = step.locomotion(entity).falls();
    if (leap.left == Tick{} && forced.rebounds) {
      rebound(details);
    } else {
      forced = {leap.to, leap.left, false, leap.pull, false, forced.rebounds};
    }
    return;
  }
  const Locomotion locomotion = step.locomotion(entity);
  Position goal = interpolate(pose, {forced.to}, 1, forced.left.count).at;
  Kinematics body =
      locomotion.walk(locomotion.begin(pose.at, details.fall.rise), goal, AtWall::stop);
  locomotion.end(body);
  pose.at = body.at;
  details.fall = {body.rise, 0, locomotion.falls()};
  if (step.game.gravity > Speed{}) goal.y = pose.at.y;
  forced.left -= Tick{1};
  if (forced.left > Tick{} && pose.at == goal) return;
  if (forced.rebounds) {
    rebound(details);
  } else {
    forced = {};
  }
}

void follow_route(const Entity& entity, Mover& mover, const Step& step) {
  std::vector<GroundPoint>& route = step.entities.details.edit(entity).route;
  double stride = static_cast<double>(step.entities.speed[entity].count) / step.game.tick_rate;
  while (!route.empty() && stride > 0) {
    const Position waypoint{route.front().x, {}, route.front().z};
    if (!mover.head_for(waypoint, stride)) route.clear();
    if (!is_over(step.pose(entity).at, waypoint) || route.empty()) return;
    route.erase(route.begin());
  }
}

/// A chaser steps round those between it and its target.
void walk_held(Position goal, Slot slot, Mover& mover, const Step& step) {
  const AttackOrder& order = step.entities.attack_order[slot];
  const Entity* target = step.lists().solid.contains(slot) && order.chases
                             ? step.entities.find(order.target)
                             : nullptr;
  if (target == nullptr) {
    mover.walk_to(goal);
  } else {
    mover.walk_to(goal, step.entities.pose_before[*target].at);
  }
}

Position stride_goal(const Entity& entity, Heading heading, const Step& step) {
  return stride(step.pose(entity).at, heading, step.entities.speed[entity], step.game.tick_rate,
                step.entities.remainder[entity]);
}

/// Each stride is a tick of its client's time, so in the air it waits a little for a late one.
void take_strides(const Entity& entity, Mover& mover, const Step& step) {
  const std::vector<QueuedStride>& strides = step.entities.strides[entity];
  const int most = most_saved_strides(step.game);
  int patience = mover.airborne() ? step.entities.details[entity].fall.patience : most;
  if (strides.empty() && patience == 0) mover.end();
  for (const QueuedStride& stride : strides) {
    if (&stride != strides.data()) mover.begin();
    if (!mover.airborne()) patience = most;
    if (stride.jump) mover.jump();
    if (stride.heading != Heading{}) mover.walk_to(stride_goal(entity, stride.heading, step));
    mover.end(climb_of(stride.jump, stride.dive));
  }
  if (!mover.airborne()) return;
  step.entities.details.edit(entity).fall.patience =
      patience == 0 ? 0 : std::min(patience - 1 + static_cast<int>(strides.size()), most);
}

/// Returns whether it moved by anything but strides.
bool walk(const Entity& entity, Mover& mover, const Step& step) {
  const Details& details = step.entities.details[entity];
  Length climb;
  if (const Heading heading = step.entities.heading[entity]; heading != Heading{}) {
    walk_held(stride_goal(entity, heading, step), entity.slot, mover, step);
  } else if (!details.route.empty()) {
    follow_route(entity, mover, step);
  } else if (!details.journey.waypoints.empty()) {
    climb = follow_journey(entity, mover, step);
  } else {
    take_strides(entity, mover, step);
    return false;
  }
  mover.end(climb);
  return true;
}

/// Either moves it, or gives it a pace. Returns whether it can leave the worklist.
bool move_one(Entity& entity, const Solids& solids, const Step& step) {
  Entities& entities = step.entities;
  const Details& details = entities.details[entity];
  const CastState* cast = entities.cast_of(entity);
  const Footing footing = cast != nullptr ? step.game[cast->skill()].footing : Footing::free;
  const bool forced = details.forced_move.left > Tick{};
  const bool steers_dash =
      details.forced_move.own && cast != nullptr && step.game[cast->skill()].steered;
  const bool turns = (!forced || steers_dash) && entity.able(step.now()) &&
                     (entity.traits & stalling) == 0 && footing != Footing::rooted;
  const bool walks = turns && !forced && !entity.has(Trait::root) &&
                     (footing != Footing::still || cast->timing.recovers <= step.now());
  const bool claimed = step.game[entity.archetype].movement == Movement::claimed;
  Mover mover(entity, solids, step);
  // A client that predicts looks for the ground before each stride.
  if (!forced && !claimed && (details.fall.loose || !entities.strides[entity].empty()))
    mover.begin();
  const bool settled = !forced && !claimed && details.route.empty() &&
                       !details.journey.under_way() && !mover.airborne();
  std::vector<QueuedStride>& strides = entities.strides[entity];
  if (turns) {
    Angle& yaw = entities.pose[entity].yaw;
    yaw = std::exchange(entities.turning_to[entity], std::nullopt).value_or(yaw);
  }
  if (walks && settled && strides.empty()) {
    mover.end();
    entities.pace[entity] = {entities.speed[entity].count};
    return true;
  }
  entities.pace[entity] = {};
  if (forced && !entity.has(Trait::hit_stop)) carry_on_forced_move(entity, step);
  if (!forced && !claimed && !walks) mover.end();
  const bool occupied = !walks || walk(entity, mover, step);
  if (claimed) earn_distance(entity, !occupied, forced, step);
  const int spent = std::max(occupied ? 1 : 0, static_cast<int>(strides.size()));
  int& saved = entities.saved_strides[entity];
  saved = std::min(saved + 1 - spent, most_saved_strides(step.game));
  strides.clear();
  // Only settling ends these, and that puts it back.
  return settled && (!entity.alive() || entity.has(Trait::stun));
}

/// A stage of a pipeline.
template <LookupStage stage>
void prefetch_ground(Slot slot, const Step& step) {
  if (const MapIndex* map = step.terrain.map())
    map->prefetch_walk<stage>(step.pose(slot).at, step.entities.floor_hint[slot]);
}

void move_listed(MovementMemory& memory, const Step& step) {
  const auto& details = std::as_const(step.entities).details;
  memory.slots.clear();
  for (const Slot slot : step.lists().moving) memory.slots.push_back(slot);
  run_pipeline<2>(
      std::span(memory.slots),
      [&](Slot slot) {
        details.prefetch(
            slot, step.terrain.has_obstacles() ? Details::chasing_bytes : Details::walking_bytes);
        prefetch_ground<LookupStage::cell>(slot, step);
      },
      [&](Slot slot) {
        if (details[slot].journey.waypoints.empty()) return;
        prefetch_line(details[slot].journey.waypoints.data());
        prefetch_ground<LookupStage::entries>(slot, step);
      },
      [&](Slot slot) {
        if (!details[slot].journey.waypoints.empty())
          prefetch_ground<LookupStage::things>(slot, step);
      },
      [&](Slot slot) {
        if (move_one(step.entities[slot], memory.solids, step)) step.lists().moving.erase(slot);
      });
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
  const bool among_walls = step.terrain.has_obstacles();
  const bool among_solids = memory.solids.constrains_any();
  const std::span<const Displacement> displacements = memory.displacements;
  memory.slots.clear();  // Those that may meet something.
  for (Slot slot = 0; slot < paces.size(); ++slot) {
    if (paces[slot].speed == Pace::none) continue;
    if (headings[slot] == Heading{}) {
      entities.saved_strides[slot] = std::min(entities.saved_strides[slot] + 1, most_saved);
      continue;
    }
    const auto [x, z] = displacements[slot];
    Position& at = poses[slot].at;
    if (among_walls || (among_solids && memory.solids.constrains(slot))) {
      memory.slots.push_back(slot);
    } else {
      at = step.terrain.clamped({at.x + Length(x), at.y, at.z + Length(z)});
    }
  }
  run_pipeline<2>(
      std::span(memory.slots), [&](Slot slot) { prefetch_ground<LookupStage::cell>(slot, step); },
      [&](Slot slot) { prefetch_ground<LookupStage::entries>(slot, step); },
      [&](Slot slot) { prefetch_ground<LookupStage::things>(slot, step); },
      [&](Slot slot) {
        Mover mover(entities[slot], memory.solids, step);
        walk_held(advanced(poses[slot].at, displacements[slot].x, displacements[slot].z), slot,
                  mover, step);
        mover.end();
      });
}

/// Moves overlapping chasers apart. Otherwise a pack that has squeezed through a door would stay
/// overlapped at its target.
void make_room(const Solids& solids, const Step& step) {
  solids.for_each_squeezed([&](Slot slot, Vec way) {
    const Entity& entity = step.entities[slot];
    const Details& details = step.entities.details[entity];
    if (!entity.able(step.now()) || (entity.traits & (stalling | bit_of(Trait::root))) != 0 ||
        details.fall.loose || details.forced_move.left > Tick{})
      return;
    const double stride = step.entities.speed[entity].count / (4.0 * step.game.tick_rate);
    const Locomotion locomotion = step.locomotion(entity);
    Position& at = step.pose(entity).at;
    const Kinematics end = locomotion.walk(
        {at, {}, locomotion.falls()}, shifted(at, way * (stride / length(way))), AtWall::slide);
    if (end.grounded == locomotion.falls()) at = end.at;
  });
}

}  // namespace

void move_entities(MovementMemory& memory, Step& step) {
  find_paths(memory.path_waits, step);
  memory.solids.survey(step);
  move_listed(memory, step);
  move_at_pace(memory, step);
  make_room(memory.solids, step);
}

}  // namespace riposte
