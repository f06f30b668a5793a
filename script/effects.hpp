// Reads the table that a unit's `apply` is given, whose keys are those of the game file's effects.
#pragma once

#include "script/values.hpp"

namespace riposte::script {

ApplyEffect read_effect(EntityId victim, const Argument& table);

}  // namespace riposte::script
