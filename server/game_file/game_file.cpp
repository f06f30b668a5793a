#include "game_file/game_file.hpp"

#include "config/read_file.hpp"
#include "config/toml.hpp"
#include "game_file/archetypes.hpp"
#include "game_file/conduct.hpp"
#include "game_file/map.hpp"
#include "game_file/scripts.hpp"
#include "game_file/skills.hpp"
#include "game_file/statuses.hpp"

namespace riposte {
namespace {

using Named = std::vector<std::pair<std::string, Node>>;

void read_settings(const Node& node, Game& game, Names& names, Duration& stagger,
                   Includes& includes) {
  Fields fields(node, "game");
  fields.get("name", game.name);
  fields.get("rules", game.rules);
  fields.get("tick_rate", game.tick_rate);
  fields.get("history", game.history);
  fields.get("global_cooldown", game.global_cooldown);
  fields.get("queue_window", game.queue_window);
  fields.get("assist_window", game.assist_window);
  fields.get("max_depth", game.max_depth);
  fields.get("max_hits", game.max_hits);
  fields.get("max_contacts", game.max_contacts);
  fields.get("max_spawned", game.max_spawned);
  fields.get("max_script_steps", game.max_script_steps);
  fields.get("max_script_work", game.max_script_work);
  fields.get("credit_last_enemy", game.credit_last_enemy);
  fields.get("linger", game.linger);
  fields.get("max_rewind", game.max_rewind);
  fields.get("interpolation_delay", game.interpolation_delay);
  fields.get("late_defence", game.late_defence);
  fields.get("stagger", stagger);
  fields.get("view_range", game.view_range);
  fields.get("view_hysteresis", game.view_hysteresis);
  fields.get("shared_vision", game.shared_vision);
  fields.get("walls_block_vision", game.walls_block_vision);
  fields.get("show_unseen_hits", game.show_unseen_hits);
  if (const auto bounds = fields.find("bounds")) read_bounds(*bounds, game.bounds);
  read_ground(fields, includes, game);
  names.teams.add_each(fields.items("teams"));
  const std::size_t player_teams = names.teams.size();
  names.teams.add_each(fields.items("npc_teams"));
  game.teams = names.teams.all();
  game.npc_teams = game.teams.size() - player_teams;
  if (const auto layers = fields.find("layers")) {
    names.layers.add_each(layers->items());
    if (names.layers.size() > 32) layers->fail("must be at most 29, beside the three built in");
  }
  fields.finish();
}

void read_attributes(const Named& declared, Game& game, Names& names) {
  for (const Attribute& attribute : game.attributes) names.attributes.add(attribute.name);
  for (const auto& [name, node] : declared) {
    if (name == "base" || name == "target")
      node.fail("has a meaning in formulas; choose another name");
    if (!names.attributes.has(name)) {
      names.attributes.add(name, node);
      game.attributes.push_back({name});
    }
    const std::size_t place = names.attributes.place_of(name);
    if (place <= static_cast<std::size_t>(AttributeId::speed))
      node.fail("is each archetype's own to set");
    read(node, game.attributes[place].usual);
  }
}

DamageType read_damage_type(const std::string& name, const Node& node, const Names& names) {
  DamageType type{name};
  Fields fields(node, "damage_type");
  if (const auto found = fields.find("resistance"))
    type.resistance = names.attributes.find<AttributeId>(*found);
  if (const auto found = fields.find("penetration"))
    type.penetration = names.attributes.find<AttributeId>(*found);
  if (const auto found = fields.find("formula")) {
    found->choose(
        type.formula, "formula",
        {{"ratio", Resisting::ratio}, {"percent", Resisting::percent}, {"flat", Resisting::flat}});
  }
  fields.get("constant", type.constant);
  fields.get("least", type.least);
  fields.finish();
  return type;
}

void gather_tags(const Node& list, NameList& tags) {
  for (const Node& tag : list.items()) {
    const auto* text = std::get_if<std::string>(&tag.value().data);
    if (text == nullptr || tags.has(*text)) continue;
    tags.add(*text, tag);
    if (tags.size() == 65) tag.fail("is one too many: a game has at most 64 different tags");
  }
}

Named members_of(const Node& node) { return node.is<Value::Table>() ? node.named() : Named{}; }

/// Tags and resources exist by being given to something, so they are gathered before anything
/// refers to them. Whatever is amiss here is reported when it is read again.
void gather_given_names(const Named& holders, Names& names) {
  for (const auto& [holder, node] : holders) {
    for (const auto& [key, value] : members_of(node)) {
      if (key == "tags") gather_tags(value, names.tags);
      if (key != "resource") continue;
      for (const auto& [name, pool] : members_of(value)) {
        if (!names.resources.has(name)) names.resources.add(name, pool);
      }
    }
  }
}

void declare(const Named& things, NameList& names) {
  for (const auto& [name, node] : things) names.add(name, node);
}

}  // namespace

Game read_game(Fields& fields, Names& names, Includes& includes) {
  Game game{.name = std::filesystem::path(fields.node().value().place.file).stem().string()};
  fields.enter("file");
  fields.find("include");  // It has been dealt with, but a misspelling of it needs its mend.
  for (const std::string_view role : {"hurtbox", "hitbox", "trigger"}) names.layers.add(role);
  Duration stagger{};
  if (const auto settings = fields.find("game"))
    read_settings(*settings, game, names, stagger, includes);
  if (const auto conduct = fields.find("conduct")) read(*conduct, game.conduct);
  read_attributes(fields.named("attribute"), game, names);
  for (const auto& [name, node] : fields.named("damage_type")) {
    names.damage_types.add(name, node);
    game.damage_types.push_back(read_damage_type(name, node, names));
  }

  const Named archetypes = fields.named("archetype");
  const Named skills = fields.named("skill");
  const Named statuses = fields.named("status");
  declare(archetypes, names.archetypes);
  declare(skills, names.skills);
  declare(statuses, names.statuses);
  const std::vector<Status> built_in = declare_built_in_statuses(names);
  gather_given_names(archetypes, names);
  gather_given_names(statuses, names);
  game.resources = names.resources.all();

  for (const auto& [name, node] : archetypes)
    game.archetypes.push_back(read_archetype(name, node, names));
  for (const auto& [name, node] : statuses) game.statuses.push_back(read_status(name, node, names));
  game.statuses.insert(game.statuses.end(), built_in.begin(), built_in.end());
  for (const auto& [name, node] : skills)
    game.skills.push_back(read_skill(name, node, names, stagger));
  read_map(fields, names, game);
  read_scripts(fields, names, includes, game);
  return game;
}

namespace {

LoadedGame parse_with(Includes includes, std::string_view text, const std::filesystem::path& file,
                      LoadNotes notes) {
  const Value root = includes.parse(text, file);
  if (!includes.mistakes().empty()) return tl::unexpected(includes.mistakes());

  Reading reading(root, Writer::person, notes.keys);
  Fields fields(Node(reading), "file");
  Names names;
  Game game = read_game(fields, names, includes);
  fields.finish();
  reading.add(check(game));
  if (!reading.clean()) return tl::unexpected(reading.take());
  if (notes.warnings != nullptr) {
    reading.add(warnings_of(game));
    *notes.warnings = reading.take();
  }
  if (notes.files != nullptr) *notes.files = includes.files();
  return std::make_shared<const Game>(std::move(game));
}

}  // namespace

LoadedGame parse_game(std::string_view text, const std::filesystem::path& file, LoadNotes notes) {
  return parse_with({}, text, file, notes);
}

LoadedGame restore_game(std::span<const SourceFile> files) {
  if (files.empty()) return std::make_shared<const Game>();
  return parse_with(Includes(files), files.front().text, files.front().path, {});
}

LoadedGame load_game(const std::filesystem::path& file, LoadNotes notes) {
  const auto text = read_file(file);
  if (!text) return tl::unexpected(std::vector{text.error()});
  return parse_game(*text, file, notes);
}

}  // namespace riposte
