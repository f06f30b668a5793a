// Projectiles. Each is swept against its victims' own movement, so that none tunnels.
#pragma once

#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// It flies from the next tick on.
void launch(const Projectile& projectile, const CastState& casting, const StrikeContext& context,
            Step& step);

void gather_projectiles(HitCollector& collector);

}  // namespace riposte
