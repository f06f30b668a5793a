// Projectiles. Each is swept against its victims' own movement, so that none tunnels.
#pragma once

#include "combat/gathering.hpp"

namespace riposte {

/// It flies from the next tick on.
void launch(const Projectile& projectile, const Casting& casting, const Striking& striking,
            Step& step);

void gather_projectiles(Gathering& gathering);

}  // namespace riposte
