// The tags of a referee's calls and rulings, and of the shapes in them.
#pragma once

#include "riposte/referee.hpp"
#include "storage/public_fields.hpp"

namespace riposte {

RIPOSTE_FIELDS(Circle, (1, radius), (2, inner_radius))
RIPOSTE_FIELDS(Sector, (1, radius), (2, angle), (3, inner_radius))
RIPOSTE_FIELDS(Triangle, (1, side), (2, angle))
RIPOSTE_FIELDS(Rect, (1, length), (2, width))
RIPOSTE_FIELDS(Capsule, (1, length), (2, radius))
RIPOSTE_FIELDS(Corner, (1, right), (2, forward))
RIPOSTE_FIELDS(Polygon, (1, points))
RIPOSTE_FIELDS(Ray, (1, length), (2, radius))
RIPOSTE_FIELDS(Sphere, (1, radius))
RIPOSTE_FIELDS(HeightBand, (1, low), (2, high))
RIPOSTE_FIELDS(Area, (1, shape), (2, at), (3, yaw), (4, height), (5, pitch), (6, test))
RIPOSTE_FIELDS(Cylinder, (1, radius), (2, height))
RIPOSTE_FIELDS(Box, (1, x), (2, y), (3, z))
RIPOSTE_FIELDS(CapsuleBody, (1, radius), (2, to))
RIPOSTE_FIELDS(Body, (1, shape), (2, at), (3, yaw))

namespace referee {

RIPOSTE_FIELDS(Options, (1, history), (2, move_interval))
RIPOSTE_FIELDS(Advance, (1, time))
RIPOSTE_FIELDS(BodyPart, (1, name), (2, body))
RIPOSTE_FIELDS(Place, (1, id), (2, at), (3, yaw), (4, shape), (5, team), (6, time), (7, teleport),
               (8, parts))
RIPOSTE_FIELDS(Remove, (1, id))
RIPOSTE_FIELDS(Cooldown, (1, key), (2, duration))
RIPOSTE_FIELDS(Checks, (1, range), (2, cooldown), (3, max_rewind), (4, enemies_only), (5, walls),
               (6, no_teleport))
RIPOSTE_FIELDS(AreaSweep, (1, to), (2, turn), (3, tilt), (4, duration))
RIPOSTE_FIELDS(Question, (1, area), (2, time), (3, targets), (4, tolerance), (5, caster),
               (6, caster_time), (7, from_caster), (8, checks), (9, sweep))
RIPOSTE_FIELDS(Target, (1, id), (2, decision), (3, reason), (4, margin), (5, seen), (6, part),
               (7, impact), (8, when))
RIPOSTE_FIELDS(Ruling, (1, decision), (2, reason), (3, targets))

}  // namespace referee
}  // namespace riposte
