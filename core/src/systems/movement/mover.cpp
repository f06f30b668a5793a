#include "systems/movement/mover.hpp"

namespace riposte {

bool Mover::walk_to(Position goal) {
  const Position start = step_.entities.pose_before[entity_].at;
  const Position steered = solids_.steer(entity_.slot, start, goal);
  const Kinematics end = locomotion_.walk(body_, steered, AtWall::slide);
  const bool stuck = is_over(end.at, body_.at) && !is_over(end.at, steered);
  if (!solids_.constrains(entity_.slot) || solids_.allow(entity_.slot, start, end.at)) take(end);
  hindered_ |= !is_over(body_.at, goal);
  return !stuck;
}

bool Mover::walk_to(Position goal, Position destination) {
  if (!solids_.constrains(entity_.slot) ||
      !step_.corrections.has(Correction::walkers_pass_each_other))
    return walk_to(goal);
  const auto other =
      solids_.hindrance(entity_.slot, step_.entities.pose_before[entity_].at, goal, destination);
  if (!other) return walk_to(goal);
  hindered_ = true;
  const Vec way = offset(body_.at, goal);
  Sidestep& kept = step_.entities.details.edit(entity_).sidestep;
  // Two that meet head on both keep right.
  if (kept.until <= step_.now()) kept.side = cross(way, *other) >= 0 ? 1 : -1;
  kept.until = step_.now() + Tick(step_.game.tick_rate);
  if (sidestep(way, kept.side)) return true;
  kept.side = -kept.side;
  return sidestep(way, kept.side) || walk_to(goal);
}

bool Mover::sidestep(Vec way, int side) {
  const Position start = step_.entities.pose_before[entity_].at;
  for (Angle turn = 15_deg; turn < half_turn; turn += 15_deg) {
    const Position goal = shifted(body_.at, rotation(Angle(turn.count * side)).to_world(way));
    if (!solids_.allow(entity_.slot, start, goal, 0)) continue;
    const Kinematics end = locomotion_.walk(body_, goal, AtWall::slide);
    if (2 * length(offset(body_.at, end.at)) < length(way) || end.grounded != body_.grounded ||
        !solids_.allow(entity_.slot, start, end.at))
      return false;
    take(end);
    return true;
  }
  return false;
}

bool Mover::head_for(Position destination, double& stride) {
  destination.y = body_.at.y;
  const Vec way = offset(body_.at, destination);
  const double left = length(way);
  if (left > 0 && step_.entities.cast_of(entity_) == nullptr)
    pose_.yaw = bearing(body_.at, destination);
  const double before = std::exchange(stride, stride - left);
  if (left <= before) return walk_to(destination, destination);
  Vec move = way * (before / left);
  if (!step_.corrections.has(Correction::routes_keep_pace))
    return walk_to(shifted(body_.at, move), destination);
  const auto per_millimetre = static_cast<double>(heading_unit * step_.game.tick_rate);
  Remainder& remainder = step_.entities.remainder[entity_];
  move = move + Vec{static_cast<double>(remainder.x), static_cast<double>(remainder.z)} *
                    (1 / per_millimetre);
  const Position goal = shifted(body_.at, move);
  const Vec rest = (move - offset(body_.at, goal)) * per_millimetre;
  remainder = {static_cast<std::int32_t>(rest.x), static_cast<std::int32_t>(rest.z)};
  return walk_to(goal, destination);
}

void Mover::end_with_gravity(Length climb) {
  locomotion_.end(body_, climb);
  pose_.at = body_.at;
  // One that moves at a pace has been on the ground, and its details need not be read.
  if (!airborne() && !step_.lists().moving.contains(entity_)) return;
  step_.lists().moving.insert(entity_);
  const Fall before = step_.entities.details[entity_].fall;
  const Fall now = airborne() ? Fall{body_.rise, before.patience, true} : Fall{};
  if (now != before) step_.entities.details.edit(entity_).fall = now;
}

}  // namespace riposte
