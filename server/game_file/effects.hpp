// Reads the effects of a strike or of a status's pulse.
#pragma once

#include "game_file/formulas.hpp"

namespace riposte {

/// One from the table's own keys, if it has any, and then those of its `effects` list. `stagger`
/// goes with the table's own damage, unless it names another.
std::vector<Effect> read_effects(ScaledFields& fields, Duration stagger);

}  // namespace riposte
