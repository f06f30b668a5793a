// What one pending hit does to its victim.
#pragma once

#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// Reports one hit. What comes back on the caster is left as further pending hits.
void apply_hit(const PendingHit& pending, HitCollector& collector);

}  // namespace riposte
