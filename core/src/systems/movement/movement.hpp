// The movement phase.
#pragma once

#include "systems/movement/solids.hpp"

namespace riposte {

/// Carries on every dash and push, and turns and walks every other entity that is able to.
void move_entities(Solids& solids, Step& step);

}  // namespace riposte
