#include "game_file/archetypes.hpp"

#include "document/shapes.hpp"

namespace riposte {

Collider read_collider(const std::string& name, const Node& node, Role role, const Names& names) {
  Fields fields(node);
  if (const auto found = fields.find("role")) {
    found->choose(
        role, "role",
        {{"hurtbox", Role::hurtbox}, {"hitbox", Role::hitbox}, {"trigger", Role::trigger}});
  }
  Collider collider{name, role};
  read_body(fields, collider.body);
  if (const auto layers = fields.find("layers"))
    collider.layers = names.layers.set_of<Layers>(*layers);
  if (const auto touches = fields.find("touches"))
    collider.touches = names.layers.set_of<Layers>(*touches);
  fields.get("on", collider.on);
  fields.finish();
  return collider;
}

Archetype read_archetype(const std::string& name, const Node& node, const Names& names) {
  Archetype archetype{name};
  Fields fields(node);
  fields.require("health", archetype.health);
  fields.get("speed", archetype.speed);
  fields.get("respawn", archetype.respawn);
  fields.get("can_guard", archetype.can_guard);
  fields.get("playable", archetype.playable);
  for (const Node& skill : fields.items("skills")) {
    if (const auto id = names.skills.find<SkillId>(skill)) archetype.skills.push_back(*id);
  }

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
