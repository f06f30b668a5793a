// Birth, death, and the timers that run out between them.
#pragma once

#include "world/step.hpp"

namespace riposte {

/// Advances the tick, ends finished casts, and respawns those whose time has come.
void begin_tick(Step& step);

/// Gives full health and the archetype's colliders, at home or at a spawn point.
void begin_life(Entity& entity, Step& step);

void die(Entity& entity, const CastId& cause, Step& step);

}  // namespace riposte
