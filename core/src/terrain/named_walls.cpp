#include "terrain/named_walls.hpp"

#include <algorithm>
#include <set>

#include "terrain/wall_history.hpp"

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

std::optional<Terrain> change_walls(std::span<const Command> commands, std::vector<Wall>& walls,
                                    const Terrain& before, Events& events,
                                    std::vector<Wall>& replaced) {
  std::optional<Terrain> after;
  std::set<std::string_view> changed;
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const auto* command = std::get_if<SetWall>(&commands[index]);
    if (command == nullptr) continue;
    Wall old = wall_named(command->wall.name, walls);
    if (const auto refusal = set_wall(command->wall, walls)) {
      events.emplace_back(CommandRefused{index, *refusal});
    } else {
      (after ? *after : after.emplace(before)).named_walls().change(command->wall);
      if (changed.insert(command->wall.name).second) replaced.push_back(std::move(old));
    }
  }
  if (after) after->named_walls().finish_changes();
  return after;
}

}  // namespace riposte
