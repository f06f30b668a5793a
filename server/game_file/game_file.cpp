#include "game_file/game_file.hpp"

#include "document/shapes.hpp"
#include "document/toml.hpp"
#include "game_file/archetypes.hpp"
#include "game_file/skills.hpp"

namespace riposte {
namespace {

void read_settings(const Node& node, Game& game, Names& names, Duration& stagger) {
  Fields fields(node);
  fields.get("name", game.name);
  fields.get("tick_rate", game.tick_rate);
  fields.get("history", game.history);
  fields.get("view_range", game.view_range);
  fields.get("view_hysteresis", game.view_hysteresis);
  fields.get("stagger", stagger);
  names.teams.add_each(fields.items("teams"));
  game.teams = names.teams.all();
  if (const auto layers = fields.find("layers")) {
    names.layers.add_each(layers->items());
    if (names.layers.size() > 32) layers->fail("must be at most 29, beside the three built in");
  }
  fields.finish();
}

SpawnPoint read_spawn_point(const Node& node, const Names& names) {
  SpawnPoint point;
  Fields fields(node);
  if (const auto team = fields.find("team")) {
    if (const auto index = names.teams.find(*team)) point.team = TeamId{*index + 1};
  }
  read_pose(fields, point.pose.at, point.pose.yaw);
  fields.get("radius", point.radius);
  fields.get("spacing", point.spacing);
  fields.finish();
  return point;
}

void read_game(Fields& fields, Game& game) {
  Names names;
  for (const std::string_view role : {"hurtbox", "hitbox", "trigger"}) names.layers.add(role);
  Duration stagger{};
  if (const auto settings = fields.find("game")) read_settings(*settings, game, names, stagger);

  for (const auto& [name, node] : fields.named("skill")) {
    names.skills.add(name, node);
    game.skills.push_back(read_skill(name, node, names, stagger));
  }
  for (const auto& [name, node] : fields.named("archetype")) {
    game.archetypes.push_back(read_archetype(name, node, names));
  }
  for (const Node& node : fields.items("spawn"))
    game.spawn_points.push_back(read_spawn_point(node, names));
  for (const auto& [name, node] : fields.named("trigger")) {
    game.triggers.push_back(read_collider(name, node, Role::trigger, names));
  }
}

}  // namespace

LoadedGame parse_game(std::string_view text, const std::filesystem::path& file) {
  const auto root = parse_toml(text, file.native());
  if (!root) return tl::unexpected(std::vector{root.error()});

  Reading reading(*root, Writer::person);
  Game game{.name = file.stem().string()};
  read_table(Node(reading), [&](Fields& fields) { read_game(fields, game); });
  reading.add(check(game));
  if (!reading.clean()) return tl::unexpected(reading.take());
  return std::make_shared<const Game>(std::move(game));
}

LoadedGame load_game(const std::filesystem::path& file) {
  const auto text = read_file(file);
  if (!text) return tl::unexpected(std::vector{text.error()});
  return parse_game(*text, file);
}

}  // namespace riposte
