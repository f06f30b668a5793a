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

/// The unit at which the cast is aimed. Null if that has died or left, or if its caster has lost
/// sight of it. A cast that a hit has started goes by the hit, and not by sight.
const Entity* aimed_unit(const CastState& cast, const Step& step);

}  // namespace riposte
