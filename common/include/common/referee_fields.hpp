// Lists the fields of a referee's public types, under the rules of fields.hpp.
#pragma once

#include "common/fields.hpp"
#include "riposte/referee.hpp"

namespace riposte {

RIPOSTE_FIELDS(Circle, radius, inner_radius)
RIPOSTE_FIELDS(Sector, radius, angle, inner_radius)
RIPOSTE_FIELDS(Triangle, side, angle)
RIPOSTE_FIELDS(Rect, length, width)
RIPOSTE_FIELDS(Capsule, length, radius)
RIPOSTE_FIELDS(Corner, right, forward)
RIPOSTE_FIELDS(Polygon, points)
RIPOSTE_FIELDS(HeightBand, low, high)
RIPOSTE_FIELDS(Area, shape, at, yaw, height, pitch, test)
RIPOSTE_FIELDS(Cylinder, radius, height)
RIPOSTE_FIELDS(Box, x, y, z)

namespace referee {

RIPOSTE_FIELDS(Options, history, move_interval)
RIPOSTE_FIELDS(Advance, time)
RIPOSTE_FIELDS(Place, id, at, yaw, shape, team, time, teleport)
RIPOSTE_FIELDS(Remove, id)
RIPOSTE_FIELDS(Cooldown, key, duration)
RIPOSTE_FIELDS(Checks, range, cooldown, max_rewind, enemies_only, walls, no_teleport)
RIPOSTE_FIELDS(Question, area, time, targets, tolerance, caster, caster_time, from_caster, checks)
RIPOSTE_FIELDS(Target, id, decision, reason, margin, seen)
RIPOSTE_FIELDS(Ruling, decision, reason, targets)

}  // namespace referee
}  // namespace riposte
