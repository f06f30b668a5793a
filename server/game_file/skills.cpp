#include "game_file/skills.hpp"

#include "game_file/deliveries.hpp"
#include "game_file/effects.hpp"
#include "game_file/statuses.hpp"

namespace riposte {
namespace {

void read_targets(ScaledFields& fields, Targets& targets) {
  if (const auto sides = fields.find("targets")) {
    targets.enemies = targets.self = false;
    for (const Node& word : sides->items()) {
      bool* side = nullptr;
      word.choose(
          side, "target",
          {{"enemies", &targets.enemies}, {"allies", &targets.allies}, {"self", &targets.self}});
      // So that the mistake is not also taken for an empty list.
      *(side != nullptr ? side : &targets.self) = true;
    }
  }
  if (const auto layers = fields.find("layers"))
    targets.layers = fields.names.layers.set_of<Layers>(*layers);
  if (const auto tags = fields.find("with_tags"))
    targets.with_tags = fields.names.tags.set_of<Tags>(*tags);
  if (const auto tags = fields.find("without_tags"))
    targets.without_tags = fields.names.tags.set_of<Tags>(*tags);
  fields.scaled("max_targets", targets.max_targets);
  fields.get("through_walls", targets.through_walls);
  fields.condition("only", targets.only);
}

Falloff read_falloff(const Node& node, const Names& names) {
  ScaledFields fields(node, "falloff", names);
  Falloff falloff;
  fields.scaled("from", falloff.from);
  fields.require_scaled("to", falloff.to);
  fields.require_scaled("factor", falloff.factor);
  fields.finish();
  return falloff;
}

Strike read_strike(ScaledFields& fields, const Skill& skill, Duration stagger) {
  fields.enter("strike");
  Strike strike;
  fields.scaled("windup", strike.windup);
  fields.scaled("times", strike.times);
  fields.scaled("interval", strike.interval);
  fields.get("at_caster", strike.at_caster);
  strike.delivery = read_delivery(fields, skill);
  const bool direct = std::holds_alternative<Direct>(strike.delivery);
  if (direct && (skill.aim == Aim::self || strike.at_caster))
    strike.targets = {.enemies = false, .self = true};
  read_targets(fields, strike.targets);
  strike.at_caster |= direct && !strike.targets.enemies && !strike.targets.allies;
  if (const auto falloff = fields.find("falloff"))
    strike.falloff = read_falloff(*falloff, fields.names);
  fields.get("claimed", strike.claimed);
  fields.get("guardable", strike.guardable);
  strike.effects = read_effects(fields, stagger);
  return strike;
}

void read_limits(ScaledFields& fields, Skill& skill) {
  const Names& names = fields.names;
  fields.scaled("cooldown", skill.cooldown);
  fields.scaled("charges", skill.charges);
  fields.get("global_cooldown", skill.global_cooldown);
  fields.get("attack", skill.attack);
  for (const auto& [name, amount] : fields.named("cost")) {
    const auto resource = names.resources.find_key<ResourceId>(name, amount);
    if (resource) read(amount, names, skill.costs.emplace_back(Cost{*resource}).amount);
  }
  if (const auto node = fields.find("combo")) {
    ScaledFields keys(*node, "combo", names);
    Combo& combo = skill.combo.emplace();
    if (const auto after = keys.require("after"))
      combo.after = names.skills.find_each<SkillId>(after->items());
    keys.scaled("window", combo.window);
    keys.finish();
  }
}

}  // namespace

Skill read_skill(const std::string& name, const Node& node, const Names& names, Duration stagger) {
  Skill skill{name};
  ScaledFields fields(node, "skill", names);
  if (const auto aim = fields.find("aim")) {
    // In the order of their enumerators, but for the last.
    constexpr std::array<std::string_view, 5> aims{"direction", "point", "unit", "self",
                                                   "two_point"};
    const auto chosen = aim->one_of("aim", aims);
    skill.two_point = chosen == aims.size() - 1;
    skill.aim = chosen ? static_cast<Aim>(*chosen) : Aim::unit;
    if (skill.two_point) skill.aim = Aim::point;
    if (!chosen) node.reading().give_up_on(node.path_to("range"));
  }
  fields.scaled("range", skill.range);
  fields.scaled("min_range", skill.min_range);
  fields.scaled("facing", skill.facing);
  fields.get("max_pitch", skill.max_pitch);
  read_limits(fields, skill);
  fields.get("max_rewind", skill.max_rewind);
  fields.scaled("recovery", skill.recovery);
  if (const auto footing = fields.find("footing")) {
    footing->choose(
        skill.footing, "footing",
        {{"free", Footing::free}, {"rooted", Footing::rooted}, {"still", Footing::still}});
  }
  fields.get("cancellable", skill.cancellable);
  fields.get("interruptible", skill.interruptible);
  fields.condition("when", skill.when);
  skill.usable_while = read_traits(fields.items("usable_while"));
  fields.get("steered", skill.steered);
  fields.scaled("hold", skill.hold);
  fields.scaled("tether", skill.tether);

  if (const auto strikes = fields.find("strike")) {
    for (const Node& item : strikes->items()) {
      ScaledFields keys(item, "strike", names);
      Predicate when;
      keys.condition("when", when);
      skill.strikes.emplace_back(read_strike(keys, skill, stagger)).when = when;
      keys.finish();
    }
  } else {
    node.reading().rename(node.path_to("strike.0"), node.path());
    skill.strikes.push_back(read_strike(fields, skill, stagger));
  }
  fields.finish();
  return skill;
}

}  // namespace riposte
