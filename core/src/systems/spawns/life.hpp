// The start and the end of an entity's life, and its leaving the world.
#pragma once

#include "systems/step.hpp"

namespace riposte {

// These two put it at a spawn point if there is no pose.
void begin_life(Entity& entity, std::optional<Pose> pose, Step& step);
void revive(Entity& entity, std::optional<Pose> pose, Step& step);

/// Revives those whose time has come.
void respawn_due(Step& step);

void die(Entity& entity, const CastId& cause, Step& step);

void remove_entity(Entity& entity, Step& step);
/// Once a second, it drops the attributes of those who have left and whose doings are all over.
void forget_departed(Step& step);

}  // namespace riposte
