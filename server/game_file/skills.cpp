#include "game_file/skills.hpp"

#include "document/shapes.hpp"

namespace riposte {
namespace {

Targets read_targets(Fields& fields, const Names& names) {
  Targets targets;
  if (const auto sides = fields.find("targets")) {
    targets.enemies = false;
    for (const Node& word : sides->items()) {
      bool* side = nullptr;
      word.choose(
          side, "target",
          {{"enemies", &targets.enemies}, {"allies", &targets.allies}, {"self", &targets.self}});
      if (side != nullptr) *side = true;
    }
  }
  if (const auto layers = fields.find("layers"))
    targets.layers = names.layers.set_of<Layers>(*layers);
  return targets;
}

Delivery read_delivery(Fields& fields) {
  const auto area = fields.find("area");
  const auto hitboxes = fields.find("hitboxes");
  if (area && hitboxes) hitboxes->fail("cannot go with an area; give one or the other");
  if (hitboxes) {
    Swing swing;
    read(*hitboxes, swing.hitboxes);
    fields.require("active", swing.active);
    fields.get("rehit", swing.rehit);
    return swing;
  }
  if (!area) return Direct{};
  Area shape;
  read(*area, shape);
  return shape;
}

}  // namespace

Skill read_skill(const std::string& name, const Node& node, const Names& names, Duration stagger) {
  Skill skill{name};
  Fields fields(node);
  if (const auto aim = fields.find("aim")) {
    aim->choose(skill.aim, "aim",
                {{"direction", Aim::direction},
                 {"point", Aim::point},
                 {"unit", Aim::unit},
                 {"self", Aim::self}});
  }
  fields.get("range", skill.range);
  fields.get("cooldown", skill.cooldown);
  fields.get("recovery", skill.recovery);

  node.reading().rename(node.path_to("strike.0"), node.path());
  Strike& strike = skill.strikes.emplace_back();
  fields.get("windup", strike.windup);
  strike.delivery = read_delivery(fields);
  strike.targets = read_targets(fields, names);
  Damage damage;
  fields.get("damage", damage.amount);
  if (damage.amount == Health{}) stagger = {};
  fields.get("stagger", stagger);
  strike.effects = {damage, Stagger{stagger}};
  fields.finish();
  return skill;
}

}  // namespace riposte
