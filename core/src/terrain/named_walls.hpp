// The walls that commands add, replace and remove.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "riposte/commands.hpp"
#include "riposte/events.hpp"

namespace riposte {

std::optional<Refusal> set_wall(const Wall& wall, std::vector<Wall>& walls);

/// Carries out or refuses each `SetWall`. Returns whether any took effect.
bool change_walls(std::span<const Command> commands, std::vector<Wall>& walls, Events& events);

}  // namespace riposte
