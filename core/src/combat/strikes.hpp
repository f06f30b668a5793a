// Finds the strikes that fall on this tick, and hands each to its delivery.
#pragma once

#include "combat/gathering.hpp"

namespace riposte {

void gather_strikes(Gathering& gathering);

/// Of one cast.
void gather_cast(Casting& casting, Gathering& gathering);

}  // namespace riposte
