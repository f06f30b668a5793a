// Finds the strikes that fall on this tick, and hands each to its delivery.
#pragma once

#include "systems/hits/hit_collector.hpp"

namespace riposte {

void gather_strikes(HitCollector& collector);

/// Of one cast.
void gather_cast(CastState& casting, HitCollector& collector);

}  // namespace riposte
