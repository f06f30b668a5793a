// Birth, death, and the timers that run out between them.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// Advances the tick, ends finished casts, and respawns those whose time has come.
void begin_tick(Step& step);
/// Regenerates resources, and ends the statuses and triggered casts that have run their course.
void end_tick(Step& step);

/// The command must be sound.
Entity& create_entity(const Spawn& spawn, Step& step);
void remove_entity(Entity& entity, Step& step);
/// At a spawn point, if there is no pose.
void revive(Entity& entity, std::optional<Pose> pose, Step& step);

/// For an assist.
void note_attacker(Entity& entity, EntityId attacker, const Step& step);
void die(Entity& entity, const CastId& cause, Step& step);

}  // namespace riposte
