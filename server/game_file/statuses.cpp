#include "game_file/statuses.hpp"

#include <array>

#include "game_file/effects.hpp"

namespace riposte {
namespace {

/// In the order of their enumerators.
constexpr std::array<std::string_view, 5> occasion_names{"cast", "hit", "hurt", "kill", "damage"};

Occasion read_occasion(const Node& node) {
  return static_cast<Occasion>(node.one_of("occasion", occasion_names).value_or(0));
}

void read_reaction(const Node& node, const Names& names, std::vector<Reaction>& reactions) {
  ScaledFields fields(node, "reaction", names);
  Reaction reaction;
  if (const auto on = fields.require("on")) reaction.on = read_occasion(*on);
  fields.scaled("chance", reaction.chance);
  const auto skill = fields.require("cast");
  if (const auto id = skill ? names.skills.find<SkillId>(*skill) : std::nullopt) {
    reaction.skill = *id;
    reactions.push_back(std::move(reaction));
  }
  fields.finish();
}

void read_modifiers(ScaledFields& fields, std::string_view key, bool multiplies, Status& status) {
  for (const auto& [name, amount] : fields.named(key)) {
    Modifier modifier{
        fields.names.attributes.find_key<AttributeId>(name, amount).value_or(AttributeId{}),
        {},
        multiplies};
    read(amount, fields.names, modifier.amount);
    status.modifiers.push_back(std::move(modifier));
  }
}

void read_swaps(ScaledFields& fields, Status& status) {
  const NameList& skills = fields.names.skills;
  for (const auto& [name, other] : fields.named("swap")) {
    const auto from = skills.find_key<SkillId>(name, other);
    if (const auto to = skills.find<SkillId>(other); from && to)
      status.swaps.push_back({*from, *to});
  }
  for (const SkillId skill : skills.find_each<SkillId>(fields.items("grants")))
    status.swaps.push_back({no_skill, skill});
  for (const SkillId skill : skills.find_each<SkillId>(fields.items("bars")))
    status.swaps.push_back({skill, no_skill});
}

void read_tether(ScaledFields& fields, Status& status) {
  const auto range = fields.find("tether");
  if (!range) {
    fields.only_with("a tether", {"tether_to"});
    return;
  }
  Tether& tether = status.tether.emplace();
  read(*range, fields.names, tether.range);
  if (const auto end = fields.find("tether_to"))
    end->choose(tether.to_place, "end", {{"caster", false}, {"place", true}});
}

}  // namespace

Traits read_traits(const std::vector<Node>& words) {
  Traits traits = 0;
  for (const Node& word : words) {
    if (const auto index = word.one_of("trait", trait_names))
      traits |= bit_of(static_cast<Trait>(*index));
  }
  return traits;
}

Status read_status(const std::string& name, const Node& node, const Names& names) {
  Status status{name};
  ScaledFields fields(node, "status", names);
  fields.scaled("duration", status.duration);
  if (const auto stacking = fields.find("stacking")) {
    using enum Stacking;
    stacking->choose(status.stacking, "stacking",
                     {{"refresh", refresh},
                      {"extend", extend},
                      {"ignore", ignore},
                      {"separate", separate},
                      {"strongest", strongest}});
  }
  if (status.stacking == Stacking::separate) status.max_stacks = 100;
  fields.scaled("max_stacks", status.max_stacks);
  fields.get("per_caster", status.per_caster);
  for (const Node& occasion : fields.items("ends_on"))
    status.ends_on.push_back(read_occasion(occasion));
  if (status.stacking == Stacking::strongest) {
    fields.scaled("strength", status.strength);
  } else {
    fields.only_with(R"(stacking = "strongest")", {"strength"});
  }
  status.traits = read_traits(fields.items("traits"));
  if (fields.has("evasion")) status.traits |= bit_of(Trait::evasion);
  fields.scaled("evasion", status.evasion);
  fields.scaled("fade", status.fade);
  fields.get("keeps_health_share", status.keeps_health_share);
  read_swaps(fields, status);
  read_tether(fields, status);
  if (const auto tags = fields.find("tags")) status.tags = names.tags.set_of<Tags>(*tags);
  fields.scaled("slow", status.slow);
  fields.scaled("shield", status.shield);
  read_modifiers(fields, "add", false, status);
  read_modifiers(fields, "multiply", true, status);
  for (const Node& reaction : fields.items("reactions"))
    read_reaction(reaction, names, status.reactions);
  fields.scaled("pulse", status.pulse);
  status.effects = read_effects(fields, {});
  fields.finish();
  return status;
}

std::vector<Status> declare_built_in_statuses(Names& names) {
  std::vector<Status> statuses;
  for (std::size_t i = 0; i < trait_names.size(); ++i) {
    if (names.statuses.has(trait_names.at(i))) continue;
    names.statuses.add(trait_names.at(i));
    statuses.push_back(
        {.name = std::string(trait_names.at(i)), .traits = bit_of(static_cast<Trait>(i))});
  }
  return statuses;
}

}  // namespace riposte
