// Holds a client that moves itself to the ground and to gravity. Its engine has physics of its own
// and the level's real triangles, so this asks only what no honest engine could fail.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// Whether the move goes into or through the ground, or off a map that is only floors.
bool goes_through_map(Position from, Position to, const Entity& entity, const Step& step);
/// In millimetres, above the highest that a jump and a fall could have left it. 0 if it is not.
double height_too_great(Position to, const Entity& entity, const Step& step);

/// After a move, and once a tick. `speed` is what it could walk at now.
void note_footing(const Entity& entity, Speed speed, const Step& step);
/// Brings down one whose client has left it hanging, and blames nobody.
void pull_down(Entity& entity, const Step& step);
/// What it can go on at, in the air.
Speed momentum_of(const Entity& entity, const Step& step);

/// How long a client may take to hear of a change: a round trip, queueing and a stall.
Tick time_to_hear(const Game& game);

}  // namespace riposte
