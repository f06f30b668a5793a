// Areas: those that strike at once, those that wait, and those that pulse.
#pragma once

#include "combat/gathering.hpp"

namespace riposte {

/// Strikes now unless it is delayed, and stays open if it has more to do.
void open_zone(const Zone& zone, Pose aim, EntityId follows, const Striking& striking,
               Gathering& gathering);

void gather_zones(Gathering& gathering);

}  // namespace riposte
