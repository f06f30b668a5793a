// The commands phase.
#pragma once

#include <span>
#include <vector>

#include "riposte/commands.hpp"
#include "world/step.hpp"

namespace riposte {

/// Carries out or refuses each command. Casts are set aside until their casters have moved.
void accept(std::span<const Command> commands, Step& step, std::vector<Cast>& casts);

}  // namespace riposte
