// Finds the flaws of the map: its bounds, walls, spawn points, NPCs and triggers.
#include "map/terrain.hpp"
#include "riposte/world.hpp"
#include "rules/checker.hpp"

namespace riposte {
namespace {

using std::string;

constexpr std::size_t max_triggers = 65'536;
constexpr std::size_t max_wall_points = 1'000'000;

bool in_world(GroundPoint point) { return in_world(Position{point.x, {}, point.z}); }

void check_ground(Checker& checker) {
  const auto [min, max] = checker.game.bounds;
  checker.require(
      in_world(min) && in_world(max) && min.x <= max.x && min.z <= max.z, "game.bounds",
      "must be [[least x, least z], [greatest x, greatest z]], within 1,000 km of the origin");
  std::size_t points = 0;
  for (std::size_t i = 0; i < checker.game.walls.size(); ++i) {
    const Wall& wall = checker.game.walls[i];
    const string path = "wall." + std::to_string(i);
    points += wall.points.size();
    checker.require(!wall.points.empty(), path + ".points", "must not be empty");
    checker.require(
        std::ranges::all_of(wall.points, [](GroundPoint point) { return in_world(point); }),
        path + ".points", "must lie within 1,000 km of the origin");
    checker.within(path + ".thickness", wall.thickness.count, Checker::a_length);
    checker.require(wall.base < wall.top, path + ".height", "must be more than 0");
  }
  checker.require(points <= max_wall_points, "wall", "must have at most 1,000,000 points in all");
}

void check_team(const string& path, TeamId team, Checker& checker) {
  checker.require(index_of(team) <= checker.game.teams.size(), path + ".team",
                  "names a team that the game lacks");
}

void check_placed(Checker& checker) {
  const Game& game = checker.game;
  for (std::size_t i = 0; i < game.spawn_points.size(); ++i) {
    const string path = "spawn." + std::to_string(i);
    check_team(path, game.spawn_points[i].team, checker);
    checker.within(path + ".radius", game.spawn_points[i].radius.count, Checker::a_distance);
    checker.within(path + ".spacing", game.spawn_points[i].spacing.count, Checker::a_distance);
  }
  checker.require(game.npcs.size() <= max_entities / 2, "npc", "must be at most 500,000");
  for (std::size_t i = 0; i < game.npcs.size(); ++i) {
    const string path = "npc." + std::to_string(i);
    check_team(path, game.npcs[i].team, checker);
    checker.known(path + ".archetype", game.npcs[i].archetype, game.archetypes);
  }
  checker.require(game.triggers.size() <= max_triggers, "trigger", "must be at most 65,536");
  for (const Collider& trigger : game.triggers) {
    check_collider("trigger." + trigger.name, trigger, checker);
    checker.require(trigger.role == Role::trigger, "trigger." + trigger.name + ".role",
                    "must be trigger");
  }
}

void check_room_to_stand(Checker& checker) {
  const Game& game = checker.game;
  const Terrain terrain(game);
  const auto require_room = [&](const string& path, Position at, Bulk bulk) {
    checker.require(terrain.in_bounds(at), path + ".at", "is outside the game's bounds");
    checker.require(!terrain.in_bounds(at) || terrain.has_room(at, bulk), path + ".at",
                    "is in a wall, or too near one");
  };
  Bulk widest;
  for (const Archetype& archetype : game.archetypes) {
    if (archetype.playable && bulk_of(archetype).radius >= widest.radius)
      widest = bulk_of(archetype);
  }
  for (std::size_t i = 0; i < game.spawn_points.size(); ++i) {
    require_room("spawn." + std::to_string(i), game.spawn_points[i].pose.at, widest);
  }
  for (std::size_t i = 0; i < game.npcs.size(); ++i) {
    require_room("npc." + std::to_string(i), game.npcs[i].pose.at,
                 bulk_of(game[game.npcs[i].archetype]));
  }
}

}  // namespace

void check_map(Checker& checker) {
  check_ground(checker);
  check_placed(checker);
  // Only sound walls and bodies can be tried against each other.
  if (checker.none()) check_room_to_stand(checker);
}

}  // namespace riposte
