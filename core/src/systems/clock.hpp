// The first and the last phase of a tick, in which timers run out.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// Advances the tick, ends finished casts, and respawns those whose time has come.
void begin_tick(Step& step);
/// Regenerates resources, and ends the triggered casts and reveals that are over.
void end_tick(Step& step);

}  // namespace riposte
