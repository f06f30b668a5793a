// Whom an entity can take as a target, and keep as one.
#pragma once

#include "systems/vision/vision.hpp"

namespace riposte {

/// Whether it sees the other less well than that. Under rules version 1, it never does.
bool is_out_of_sight(const Entity& observer, const Entity& other, const Step& step,
                     Sight least = Sight::fringe);

/// By stealth alone, which is all that hid a target under rules version 1.
bool is_undetected(const Entity& observer, const Entity& other, const Step& step);

/// Either of those.
inline bool hidden_from(const Entity& observer, const Entity& other, const Step& step,
                        Sight least = Sight::fringe) {
  return is_undetected(observer, other, step) || is_out_of_sight(observer, other, step, least);
}

/// Of the unit at which the cast is aimed. A cast that a hit has started goes by that hit, and not
/// by sight, but only in its first tick.
bool has_lost_sight(const CastState& cast, const Entity& unit, const Step& step);

/// Null if that unit has died or left, or if the caster has lost sight of it.
const Entity* aimed_unit(const CastState& cast, const Step& step);

}  // namespace riposte
