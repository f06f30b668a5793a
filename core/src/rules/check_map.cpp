// Finds the flaws of the map: its bounds, walls, spawn points, NPCs, waves, brush and triggers.
#include <set>

#include "riposte/world.hpp"
#include "rules/checker.hpp"
#include "rules/rules.hpp"
#include "terrain/terrain.hpp"

namespace riposte {
namespace {

using std::string;

constexpr std::size_t max_triggers = 65'536;
constexpr std::size_t max_links = 4096;
constexpr std::size_t max_brush = 4096;
constexpr std::size_t max_waves = 1024;
constexpr std::size_t max_wall_points = 1'000'000;

bool in_world(GroundPoint point) { return in_world(Position{point.x, {}, point.z}); }

void check_ground(Checker& checker) {
  const auto [min, max] = checker.game.bounds;
  checker.require(
      in_world(min) && in_world(max) && min.x <= max.x && min.z <= max.z, "game.bounds",
      "must be [[least x, least z], [greatest x, greatest z]], within 1,000 km of the origin");
  std::size_t points = 0;
  std::set<string> names;
  for (std::size_t i = 0; i < checker.game.walls.size(); ++i) {
    const Wall& wall = checker.game.walls[i];
    const string path = "wall." + std::to_string(i);
    points += wall.points.size();
    checker.add(path, check(wall));
    checker.require(wall.name.empty() || names.insert(wall.name).second, path + ".name",
                    "is another wall's");
  }
  checker.require(names.size() <= max_named_walls, "wall", "must have at most 1,024 with names");
  checker.require(points <= max_wall_points, "wall", "must have at most 1,000,000 points in all");
}

void check_team(const string& path, TeamId team, Checker& checker) {
  checker.require(index_of(team) <= checker.game.teams.size(), path + ".team",
                  "names a team that the game lacks");
}

void check_march(const string& path, const March& march, Checker& checker) {
  checker.require(march.waypoints.size() <= max_waypoints, path + ".route",
                  "must have at most 256 points");
  checker.require(std::ranges::all_of(march.waypoints, [](Position at) { return in_world(at); }),
                  path + ".route", "must lie within 1,000 km of the origin");
  checker.require(!march.patrols || march.waypoints.size() > 1, path + ".patrol",
                  "needs a route of two points or more");
}

void check_wave(const string& path, const Wave& wave, Checker& checker) {
  checker.require(!wave.archetypes.empty() && wave.archetypes.size() <= 256, path + ".archetypes",
                  "must name 1 to 256");
  for (const ArchetypeId archetype : wave.archetypes)
    checker.known(path + ".archetypes", archetype, checker.game.archetypes);
  check_team(path, wave.team, checker);
  check_march(path, wave.march, checker);
  checker.within(path + ".first", wave.first);
  checker.within(path + ".every", wave.every);
  checker.within(path + ".interval", wave.interval);
  checker.within(path + ".times", wave.times.value_or(1), {1, 1e9, "at least 1"});
  checker.require(wave.times.value_or(1) == 1 || wave.every > Duration{}, path + ".every",
                  "is needed to come more than once");
  checker.predicate(path + ".when", wave.when);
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
    check_march(path, game.npcs[i].march, checker);
  }
  checker.require(game.waves.size() <= max_waves, "wave", "must be at most 1,024");
  for (std::size_t i = 0; i < game.waves.size(); ++i)
    check_wave("wave." + std::to_string(i), game.waves[i], checker);
  checker.require(game.brush.size() <= max_brush, "brush", "must be at most 4,096");
  for (std::size_t i = 0; i < game.brush.size(); ++i)
    checker.add("brush." + std::to_string(i), check(game.brush[i]));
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
  const auto require_room = [&](const string& path, Position at, const Mobility& mobility) {
    checker.require(terrain.in_bounds(at), path + ".at", "is outside the game's bounds");
    if (!terrain.in_bounds(at)) return;
    const auto placed = Locomotion(terrain, mobility).placed_at(at);
    checker.require(placed.has_value(), path + ".at",
                    "has none of the map's floors over or under it");
    checker.require(!placed || terrain.has_room(*placed, mobility.hull), path + ".at",
                    "is in a wall, or too near one");
  };
  Mobility widest{.gravity = game.gravity};
  for (const Archetype& archetype : game.archetypes) {
    if (archetype.playable && hull_of(archetype).radius >= widest.hull.radius)
      widest.hull = hull_of(archetype);
  }
  for (std::size_t i = 0; i < game.spawn_points.size(); ++i) {
    require_room("spawn." + std::to_string(i), game.spawn_points[i].pose.at, widest);
  }
  for (std::size_t i = 0; i < game.npcs.size(); ++i) {
    require_room("npc." + std::to_string(i), game.npcs[i].pose.at,
                 mobility_of(game[game.npcs[i].archetype], game));
  }
  for (std::size_t i = 0; i < game.waves.size(); ++i) {
    const Wave& wave = game.waves[i];
    const ArchetypeId largest = std::ranges::max(
        wave.archetypes, {}, [&](ArchetypeId id) { return hull_of(game[id]).radius; });
    require_room("wave." + std::to_string(i), wave.pose.at, mobility_of(game[largest], game));
  }
}

void check_links(Checker& checker) {
  const Game& game = checker.game;
  checker.require(game.links.empty() || game.map, "link", "needs game.map");
  checker.require(game.links.size() <= max_links, "link", "must be at most 4,096");
  for (std::size_t i = 0; game.map && i < game.links.size(); ++i) {
    for (const auto& [key, at] :
         {std::pair(".from", game.links[i].from), std::pair(".to", game.links[i].to)}) {
      checker.require(in_world(at) && game.map->index().mesh.locate(at, link_reach, {}),
                      "link." + std::to_string(i) + key,
                      "must be on one of the map's floors, within 2 m of its height");
    }
  }
}

}  // namespace

std::vector<Flaw> check(const Wall& wall) {
  Flaws flaws;
  flaws.require(!wall.points.empty(), "points", "must not be empty");
  flaws.require(std::ranges::all_of(wall.points, [](GroundPoint point) { return in_world(point); }),
                "points", "must lie within 1,000 km of the origin");
  flaws.require(wall.name.empty() || wall.points.size() <= max_named_wall_points, "points",
                "must be at most 256 in a wall with a name");
  flaws.require(Length{} <= wall.thickness && wall.thickness <= max_reach, "thickness",
                "must be 0 to 10 km");
  flaws.require(wall.base < wall.top, "height", "must be more than 0");
  flaws.require(wall.name.size() <= 128, "name", "must be at most 128 bytes");
  return flaws.take();
}

void check_map(Checker& checker) {
  check_ground(checker);
  check_placed(checker);
  check_links(checker);
  // Only sound walls and bodies can be tried against each other.
  if (checker.none()) check_room_to_stand(checker);
  if (!checker.none()) return;
  // The map keeps each graph of paths, so no room has to wait for one or pay for its memory.
  for (const Archetype& archetype : checker.game.archetypes)
    walker_of(hull_of(archetype), checker.game);
}

}  // namespace riposte
