// A map file, and then all that a room asks of a map.
#include "base/assert.hpp"
#include "fuzz/targets.hpp"
#include "riposte/map_data.hpp"
#include "riposte/world.hpp"
#include "support/files.hpp"
#include "support/map_bytes.hpp"

namespace riposte::fuzz {
namespace {

World world_on(const std::shared_ptr<const Map>& map) {
  Game game{.name = "map", .gravity = Speed(9810), .map = map};
  for (const bool flies : {false, true}) {
    game.archetypes.push_back({.name = flies ? "flier" : "walker",
                               .health = 1_hp,
                               .speed = Speed(9000),
                               .colliders = {{.name = "body", .body = {Cylinder{0.4_m, 1.8_m}}}},
                               .jump = flies ? 0_m : 1_m,
                               .flies = flies});
  }
  return World::create(std::make_shared<const Game>(std::move(game))).value();
}

void run_map(std::string_view input) {
  const auto decoded = Map::decode(test::with_map_header(std::string(input)));
  if (!decoded) return;
  const Map& map = **decoded;
  const MapData& data = data_of(map);
  RIPOSTE_ASSERT(islands_of(map).size() == data.floors.size());
  const Position from = data.points[data.floors.front().corners.front()];
  const Position to = data.points[data.floors.back().corners.back()];
  RIPOSTE_ASSERT(floor_under(map, to).value_or(to.y) <= to.y);
  RIPOSTE_ASSERT(first_solid(map, from, data.points.back()).value_or(0) <= 1);

  World world = world_on(*decoded);
  const PathPlanned path = world.find_path(from, to, ArchetypeId{});
  RIPOSTE_ASSERT(std::ranges::all_of(path.waypoints, [](Position at) { return in_world(at); }));
  const Pose start{path.waypoints.empty() ? from : path.waypoints.front()};
  world.step(std::vector<Command>{Spawn{.pose = start}, Spawn{.pose = start},
                                  Spawn{.archetype = ArchetypeId{1}}, GoTo{EntityId{1}, to},
                                  GoTo{EntityId{3}, to}});
  for (int tick = 0; tick < 20; ++tick)
    world.step(std::vector<Command>{Stride{EntityId{2}, Angle(tick * 900), tick == 5}});
  std::vector<EntityView> entities;
  world.list(entities);
  for (const EntityView& entity : entities) RIPOSTE_ASSERT(in_world(entity.pose.at));
}

/// A change to a small map more often matters.
Inputs map_seeds() {
  MapData ramp{.step = 0.5_m, .lip = 0.5_m};
  ramp.points = {{0_m, 0_m, 0_m}, {4_m, 0_m, 0_m}, {4_m, 0_m, 4_m}, {0_m, 0_m, 4_m},
                 {8_m, 2_m, 0_m}, {1_m, 0_m, 1_m}, {5_m, 1_m, 1_m}};
  ramp.floors = {{{0, 1, 2, 3}, {{0, 1, 2}, {0, 2, 3}}, 3_m}, {{1, 4, 2}, {{1, 4, 2}}}};
  ramp.edges = {{0, 1, 0_m, unbounded_height}, {4, 2, 0_m, 0_m}, {2, 3, 2_m, 4_m}};
  ramp.links = {{6, 5}};
  ramp.solids = {{0, 1, 2}, {1, 4, 2}};
  return {encode_map(ramp), test::contents_of(test::source_file("tests/data/map-1.map"))};
}

}  // namespace

Target map_files() { return {"map_files", run_map, map_seeds}; }

}  // namespace riposte::fuzz
