// The movement phase.
#pragma once

#include "world/step.hpp"

namespace riposte {

/// Turns and walks every entity that is able to.
void move_entities(Step& step);

}  // namespace riposte
