#include "game_file/map.hpp"

#include "config/shapes.hpp"
#include "game_file/archetypes.hpp"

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

Npc read_npc(const Node& node, const Names& names) {
  Npc npc;
  Fields fields(node, "npc");
  if (const auto found = fields.require("archetype"))
    npc.archetype = names.archetypes.find<ArchetypeId>(*found).value_or(ArchetypeId{});
  if (const auto team = fields.find("team")) npc.team = names.team_of(*team);
  read_pose(fields, npc.pose.at, npc.pose.yaw);
  fields.finish();
  return npc;
}

}  // namespace

void read_bounds(const Node& node, MapBounds& bounds) {
  const auto corners = node.items(2, "[[least x, least z], [greatest x, greatest z]]");
  if (corners.empty()) return;
  read(corners.front(), bounds.min);
  read(corners.back(), bounds.max);
}

void read_map(Fields& fields, const Names& names, Game& game) {
  for (const Node& node : fields.items("wall")) game.walls.push_back(read_wall(node));
  for (const Node& node : fields.items("spawn"))
    game.spawn_points.push_back(read_spawn_point(node, names));
  for (const Node& node : fields.items("npc")) game.npcs.push_back(read_npc(node, names));
  for (const auto& [name, node] : fields.named("trigger"))
    game.triggers.push_back(read_collider(name, node, Role::trigger, names));
}

}  // namespace riposte
