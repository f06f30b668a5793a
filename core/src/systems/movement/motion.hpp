// How the other phases move an entity, or tell it where to go. These keep the worklists right.
#pragma once

#include <vector>

#include "systems/step.hpp"

namespace riposte {

/// A jump that no sweep or query crosses.
void place(Entity& entity, Pose where, const Step& step);
/// Further than a sweep can cover, it is placed instead.
void move_to(Entity& entity, Position where, const Step& step);

// These take effect in the next movement phase.
void turn_to(const Entity& entity, Angle yaw, const Step& step);
void set_route(const Entity& entity, std::vector<GroundPoint> waypoints, const Step& step);
void force_move(const Entity& entity, ForcedMove move, const Step& step);

/// A push or a leap goes on.
void end_dash(const Entity& entity, const Step& step);
/// Drops its heading, its route, its journey and whomever it chases.
void halt(const Entity& entity, const Step& step);

void order_attack(const Entity& entity, AttackOrder order, const Step& step);
/// Stops attacking its target, and chasing it.
void give_up(const Entity& entity, const Step& step);
/// All who attack it give up.
void end_attacks_on(EntityId target, const Step& step);

/// Whether it has a route or a journey. One that has either is always on the worklist, which spares
/// reading the others' details.
inline bool has_route(const Entity& entity, const Step& step) {
  if (!step.lists().moving.contains(entity)) return false;
  const Details& details = step.entities.details[entity];
  return !details.route.empty() || details.journey.under_way();
}

}  // namespace riposte
