// Chooses where an entity appears.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// At one of its team's spawn points, in bounds and clear of walls.
Pose draw_spawn_pose(const Entity& entity, Step& step);

}  // namespace riposte
