// The walls that commands add, replace and remove.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "riposte/commands.hpp"
#include "riposte/events.hpp"
#include "terrain/terrain.hpp"

namespace riposte {

std::optional<Refusal> set_wall(const Wall& wall, std::vector<Wall>& walls);

/// Carries out or refuses each `SetWall`. Gives the terrain after them, if any took effect.
/// `replaced` gets each changed wall as it was before them.
std::optional<Terrain> change_walls(std::span<const Command> commands, std::vector<Wall>& walls,
                                    const Terrain& before, Events& events,
                                    std::vector<Wall>& replaced);

}  // namespace riposte
