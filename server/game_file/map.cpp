#include "game_file/map.hpp"

#include <mutex>

#include "config/shapes.hpp"
#include "game_file/archetypes.hpp"
#include "game_file/formulas.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

Wall read_wall(const Node& node) {
  Wall wall;
  Fields fields(node, "wall");
  fields.require("points", wall.points);
  fields.get("name", wall.name);
  fields.get("thickness", wall.thickness);
  bool closed = false;
  fields.get("closed", closed);
  if (closed && !wall.points.empty()) wall.points.push_back(wall.points.front());

  std::optional<Length> base;
  std::optional<Length> height;
  fields.get("base", base);
  fields.get("height", height);
  if (base || height) wall.base = base.value_or(Length{});
  if (height) wall.top = wall.base + *height;
  fields.finish();
  return wall;
}

SpawnPoint read_spawn_point(const Node& node, const Names& names) {
  SpawnPoint point;
  Fields fields(node, "spawn");
  if (const auto team = fields.find("team")) point.team = names.team_of(*team);
  read_pose(fields, point.pose.at, point.pose.yaw);
  fields.get("radius", point.radius);
  fields.get("spacing", point.spacing);
  fields.finish();
  return point;
}

March read_march(Fields& fields) {
  March march;
  fields.get("route", march.waypoints);
  fields.get("patrol", march.patrols);
  return march;
}

Wave read_wave(const Node& node, const Names& names) {
  Wave wave;
  ScaledFields fields(node, "wave", names);
  if (const auto found = fields.require("archetypes")) {
    wave.archetypes = names.archetypes.find_each<ArchetypeId>(found->items());
    if (wave.archetypes.size() < found->items().size()) node.reading().give_up_on(found->path());
  }
  if (const auto team = fields.find("team")) wave.team = names.team_of(*team);
  read_pose(fields, wave.pose.at, wave.pose.yaw);
  wave.march = read_march(fields);
  fields.get("first", wave.first);
  fields.get("every", wave.every);
  fields.get("interval", wave.interval);
  fields.get("times", wave.times);
  fields.condition("when", wave.when);
  fields.finish();
  return wave;
}

Npc read_npc(const Node& node, const Names& names) {
  Npc npc;
  Fields fields(node, "npc");
  if (const auto found = fields.require("archetype"))
    npc.archetype = names.archetypes.find<ArchetypeId>(*found).value_or(ArchetypeId{});
  if (const auto team = fields.find("team")) npc.team = names.team_of(*team);
  read_pose(fields, npc.pose.at, npc.pose.yaw);
  npc.march = read_march(fields);
  fields.finish();
  return npc;
}

Link read_link(const Node& node) {
  Link link;
  read_table(node, "link", [&](Fields& fields) {
    fields.require("from", link.from);
    fields.require("to", link.to);
    fields.get("both_ways", link.both_ways);
  });
  return link;
}

/// Rooms that are recovered one by one, and games that are reloaded, then share one map and its
/// paths.
tl::expected<std::shared_ptr<const Map>, Flaw> decode_once(std::string bytes) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const Map>> in_use;
  const std::scoped_lock lock(mutex);
  std::erase_if(in_use, [](const auto& known) { return known.expired(); });
  for (const auto& known : in_use) {
    if (auto map = known.lock(); map && map->bytes() == bytes) return map;
  }
  auto map = Map::decode(std::move(bytes));
  if (map) in_use.emplace_back(*map);
  return map;
}

std::shared_ptr<const Map> read_map_file(const Node& node, Includes& includes) {
  std::string name;
  read(node, name);
  if (!node.is<std::string>()) return nullptr;
  auto bytes = includes.attach(name, node.value().place, max_map_size);
  if (!bytes) {
    node.fail(printable(bytes.error()));
    return nullptr;
  }
  const auto map = decode_once(std::move(*bytes));
  if (!map) node.fail(in_quotes(name) + " " + map.error().problem);
  return map.value_or(nullptr);
}

}  // namespace

void read_bounds(const Node& node, MapBounds& bounds) {
  const auto corners = node.items(2, "[[least x, least z], [greatest x, greatest z]]");
  if (corners.empty()) return;
  read(corners.front(), bounds.min);
  read(corners.back(), bounds.max);
}

void read_ground(Fields& fields, Includes& includes, Game& game) {
  if (const auto map = fields.find("map")) {
    game.gravity = Speed(9810);
    game.map = read_map_file(*map, includes);
    if (!game.map) map->reading().give_up_on("link");
  }
  fields.get("gravity", game.gravity);
  fields.get("max_path_work", game.max_path_work);
}

void read_map(Fields& fields, const Names& names, Game& game) {
  for (const Node& node : fields.items("wall")) game.walls.push_back(read_wall(node));
  for (const Node& node : fields.items("link")) game.links.push_back(read_link(node));
  for (const Node& node : fields.items("spawn"))
    game.spawn_points.push_back(read_spawn_point(node, names));
  for (const Node& node : fields.items("npc")) game.npcs.push_back(read_npc(node, names));
  for (const Node& node : fields.items("wave")) game.waves.push_back(read_wave(node, names));
  for (const Node& node : fields.items("brush")) read(node, game.brush.emplace_back());
  for (const auto& [name, node] : fields.named("trigger"))
    game.triggers.push_back(read_collider(name, node, Role::trigger, names));
}

}  // namespace riposte
