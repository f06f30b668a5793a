// Moves that pass over or through what would stop a walker. Each ends where there is room.
#pragma once

#include "systems/step.hpp"

namespace riposte {

ForcedMove arc_to(Position to, Length height, Tick time);

/// It falls short of that place, or goes less high, if the whole arc is not clear.
void start_leap(const Entity& entity, Position toward, Length height, Tick time, const Step& step);
/// Along one of a path's links, which is taken to be clear.
void leap_along_link(const Entity& entity, Position to, const Step& step);
/// It stays where it is if no place near that one has room.
void blink(Entity& entity, Position toward, const Step& step);

}  // namespace riposte
