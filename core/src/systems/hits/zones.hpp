// Areas: those that strike at once, those that wait, and those that pulse.
#pragma once

#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// Strikes now unless it is delayed, and stays open if it has more to do.
void open_zone(const Pose& aim, Angle pitch, EntityId follows, const StrikeContext& context,
               HitCollector& collector);

void gather_zones(HitCollector& collector);

}  // namespace riposte
