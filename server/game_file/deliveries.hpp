// Reads how a strike reaches its victims.
#pragma once

#include "game_file/formulas.hpp"

namespace riposte {

/// Takes its defaults from the skill's aim and range.
Delivery read_delivery(ScaledFields& fields, const Skill& skill);

}  // namespace riposte
