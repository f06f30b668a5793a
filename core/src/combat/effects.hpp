// What one blow does to its victim.
#pragma once

#include "combat/gathering.hpp"

namespace riposte {

/// Reports one hit. What comes back on the caster is left as further blows.
void apply_blow(const Blow& blow, Gathering& gathering);

}  // namespace riposte
