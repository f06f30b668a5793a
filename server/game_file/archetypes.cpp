#include "game_file/archetypes.hpp"

#include <map>

#include "config/shapes.hpp"
#include "game_file/formulas.hpp"

namespace riposte {
namespace {

std::optional<GuardRules> read_guard(const Node& node) {
  GuardRules guard;
  if (node.is<bool>())
    return std::get<bool>(node.value().data) ? std::optional(guard) : std::nullopt;
  read_table(node, "guard", [&](Fields& fields) {
    fields.get("arc", guard.arc);
    fields.get("parry", guard.parry);
    fields.get("parry_stagger", guard.parry_stagger);
    fields.get("parry_cooldown", guard.parry_cooldown);
  });
  return guard;
}

std::optional<ThreatRules> read_threat(const Node& node, const Names& names) {
  ThreatRules threat;
  if (node.is<bool>())
    return std::get<bool>(node.value().data) ? std::optional(threat) : std::nullopt;
  read_table(node, "threat", [&](Fields& fields) {
    fields.get("healing", threat.healing);
    fields.get("margin", threat.margin);
    if (const auto multiplier = fields.find("multiplier"))
      threat.multiplier = names.attributes.find<AttributeId>(*multiplier);
  });
  return threat;
}

Behaviour read_behaviour(const Node& node, const Names& names) {
  Behaviour behaviour;
  read_table(node, "behaviour", [&](Fields& fields) {
    fields.require("aggro", behaviour.aggro);
    fields.get("leash", behaviour.leash);
    for (const Node& tags : fields.items("priorities"))
      behaviour.priorities.push_back(names.tags.set_of<Tags>(tags));
    if (const auto threat = fields.find("threat")) behaviour.threat = read_threat(*threat, names);
    fields.get("assist", behaviour.assist);
    fields.get("resets", behaviour.resets);
  });
  return behaviour;
}

Pool read_pool(const std::string& name, const Node& node, const Names& names) {
  Pool pool{names.resources.find_key<ResourceId>(name, node).value_or(ResourceId{})};
  ScaledFields fields(node, "resource", names);
  fields.require_scaled("max", pool.max);
  fields.scaled("regeneration", pool.regeneration);
  fields.scaled("start", pool.start);
  fields.finish();
  return pool;
}

void read_kit(Fields& fields, const Names& names, Archetype& archetype) {
  std::map<SkillId, std::size_t> places;
  for (const SkillId skill : names.skills.find_each<SkillId>(fields.items("skills"))) {
    places.emplace(skill, archetype.skills.size());
    archetype.skills.push_back({skill});
  }
  for (const auto& [name, rank] : fields.named("ranks")) {
    const auto skill = names.skills.find_key<SkillId>(name, rank);
    if (const auto known = places.find(skill.value_or(no_skill)); known != places.end()) {
      read(rank, archetype.skills[known->second].rank);
    } else if (skill) {
      rank.fail("is not one of its skills");
    }
  }
  archetype.passives = names.statuses.find_each<StatusId>(fields.items("passives"));
  for (const auto& [name, value] : fields.named("attributes")) {
    if (const auto id = names.attributes.find_key<AttributeId>(name, value))
      read(value, archetype.attributes.emplace_back(*id, 0).second);
  }
  for (const auto& [name, pool] : fields.named("resource"))
    archetype.pools.push_back(read_pool(name, pool, names));
}

}  // namespace

Collider read_collider(const std::string& name, const Node& node, Role role, const Names& names) {
  Fields fields(node, "collider");
  if (const auto found = fields.find("role")) {
    found->choose(
        role, "role",
        {{"hurtbox", Role::hurtbox}, {"hitbox", Role::hitbox}, {"trigger", Role::trigger}});
  }
  Collider collider{name, role};
  if (const auto layers = fields.find("layers"))
    collider.layers = names.layers.set_of<Layers>(*layers);
  if (const auto touches = fields.find("touches"))
    collider.touches = names.layers.set_of<Layers>(*touches);
  fields.get("on", collider.on);
  fields.get("multiplier", collider.multiplier);
  read_body(fields, collider.body);
  fields.finish();
  return collider;
}

Archetype read_archetype(const std::string& name, const Node& node, const Names& names) {
  Archetype archetype{name};
  Fields fields(node, "archetype");
  fields.require("health", archetype.health);
  fields.get("speed", archetype.speed);
  if (const auto movement = fields.find("movement")) {
    movement->choose(archetype.movement, "movement",
                     {{"simulated", Movement::simulated},
                      {"claimed", Movement::claimed},
                      {"backend", Movement::backend}});
  }
  fields.get("climb_speed", archetype.climb_speed);
  fields.get("fall_speed", archetype.fall_speed);
  fields.get("jump", archetype.jump);
  fields.get("flies", archetype.flies);
  fields.get("respawn", archetype.respawn);
  fields.get("corpse", archetype.corpse);
  fields.get("any_attack", archetype.any_attack);
  fields.get("stops_projectiles", archetype.stops_projectiles);
  fields.get("solid", archetype.solid);
  fields.get("playable", archetype.playable);
  if (const auto tags = fields.find("tags")) archetype.tags = names.tags.set_of<Tags>(*tags);
  if (const auto guard = fields.find("guard")) archetype.guard = read_guard(*guard);
  if (const auto behaviour = fields.find("behaviour"))
    archetype.behaviour = read_behaviour(*behaviour, names);
  read_kit(fields, names, archetype);

  const auto body = fields.require("body");
  archetype.colliders.push_back(body ? read_collider("body", *body, Role::hurtbox, names)
                                     : Collider{"body"});
  for (const auto& [part, table] : fields.named("collider")) {
    if (part == "body") table.fail("takes the body's name; give it another");
    archetype.colliders.push_back(read_collider(part, table, Role::hurtbox, names));
  }
  fields.finish();
  return archetype;
}

}  // namespace riposte
