#include "terrain/named_walls.hpp"

#include <algorithm>

namespace riposte {

std::optional<Refusal> set_wall(const Wall& wall, std::vector<Wall>& walls) {
  const auto known = std::ranges::find(walls, wall.name, &Wall::name);
  if (wall.points.empty()) {
    if (known == walls.end()) return Refusal::unknown_wall;
    walls.erase(known);
  } else if (wall.name.empty() || !check(wall).empty()) {
    return Refusal::bad_value;
  } else if (known != walls.end()) {
    *known = wall;
  } else if (walls.size() < max_named_walls) {
    walls.push_back(wall);
  } else {
    return Refusal::world_full;
  }
  return std::nullopt;
}

bool change_walls(std::span<const Command> commands, std::vector<Wall>& walls, Events& events) {
  bool changed = false;
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const auto* command = std::get_if<SetWall>(&commands[index]);
    if (command == nullptr) continue;
    const auto refusal = set_wall(command->wall, walls);
    if (refusal) events.emplace_back(CommandRefused{index, *refusal});
    changed |= !refusal;
  }
  return changed;
}

}  // namespace riposte
