#include "game_file/effects.hpp"

#include <fmt/format.h>

#include "text/text.hpp"

namespace riposte {
namespace {

using Actions = std::vector<Action>;

void read_damage(ScaledFields& fields, Actions& actions) {
  const auto amount = fields.find("damage");
  if (!amount) {
    fields.only_with("damage", {"damage_type", "critical", "critical_chance", "drain"});
    return;
  }
  Damage damage;
  read(*amount, fields.names, damage.amount);
  if (const auto type = fields.find("damage_type"))
    damage.type = fields.names.damage_types.find<DamageTypeId>(*type);
  fields.get("critical", damage.can_be_critical);
  fields.scaled("drain", damage.drain);
  fields.scaled("critical_chance", damage.critical_chance);
  actions.emplace_back(std::move(damage));
}

void read_push(ScaledFields& fields, Actions& actions) {
  const auto knockback = fields.find("knockback");
  const auto pull = fields.find("pull");
  if (knockback && pull) pull->fail("cannot go with a knockback; give one or the other");
  const auto& distance = pull ? pull : knockback;
  const auto height = fields.find("knock_up");
  if (!distance && !height) {
    fields.only_with("knockback, pull or knock_up", {"push_time", "push_yaw", "bounce"});
    return;
  }
  Push push{.pull = pull.has_value()};
  if (distance) read(*distance, fields.names, push.distance);
  if (height) {
    read(*height, fields.names, push.height);
    push.duration = Duration(750);
  }
  fields.scaled("push_time", push.duration);
  fields.scaled("push_yaw", push.yaw);
  fields.scaled("bounce", push.bounce);
  actions.emplace_back(std::move(push));
}

void read_dispel(ScaledFields& fields, Actions& actions) {
  const auto kinds = fields.find("dispel");
  if (!kinds) {
    fields.only_with("dispel", {"max_dispelled"});
    return;
  }
  Dispel dispel;
  for (const Node& kind : kinds->items()) {
    const auto* word = std::get_if<std::string>(&kind.value().data);
    if (word == nullptr || !dispel.add_kind(lower_case(*word)) || fields.names.tags.has(*word))
      dispel.tags |= fields.names.tags.set_of<Tags>(kind);
  }
  fields.scaled("max_dispelled", dispel.most);
  actions.emplace_back(std::move(dispel));
}

void read_outcomes(const Node& list, Effect& effect) {
  effect.if_landed = false;
  for (const Node& word : list.items()) {
    bool* outcome = &effect.if_landed;
    word.choose(outcome, "outcome", {{"hit", &effect.if_landed}, {"block", &effect.if_guarded}});
    *outcome = true;
  }
}

/// Returns whether it adds any.
bool read_statuses(ScaledFields& fields, Actions& actions, bool has_duration) {
  const NameList& statuses = fields.names.statuses;
  for (const StatusId status : statuses.find_each<StatusId>(fields.items("remove")))
    actions.emplace_back(RemoveStatus{status});
  read_dispel(fields, actions);
  const std::vector<Node> added = fields.items("status");
  std::optional<Scaled<Duration>> duration;
  if (has_duration && !added.empty()) fields.scaled("duration", duration);
  for (const StatusId status : statuses.find_each<StatusId>(added))
    actions.emplace_back(AddStatus{status, duration});
  return !added.empty();
}

/// A status's own table has a `duration` of another meaning, and a strike's a `when`.
Effect read_effect(ScaledFields& fields, Duration stagger, bool has_duration,
                   bool of_strike = false) {
  fields.enter("effect");
  Effect effect;
  Actions& actions = effect.actions;
  read_damage(fields, actions);
  Stagger hurt{actions.empty() ? Duration{} : stagger};
  if (const auto heal = fields.find("heal"))
    read(*heal, fields.names, std::get<Heal>(actions.emplace_back(Heal{})).amount);
  fields.scaled("stagger", hurt.duration);
  if (fields.has("stagger") || hurt.duration.base != ByRank{0})
    actions.emplace_back(std::move(hurt));
  bool interrupts = false;
  fields.get("interrupt", interrupts);
  if (interrupts) actions.emplace_back(Interrupt{});
  read_push(fields, actions);
  if (!read_statuses(fields, actions, has_duration) && has_duration)
    fields.only_with("a status", {"duration"});
  for (const auto& [name, amount] : fields.named("gain")) {
    Gain gain{fields.names.resources.find_key<ResourceId>(name, amount).value_or(ResourceId{})};
    read(amount, fields.names, gain.amount);
    if (fields.names.resources.size() > 0) actions.emplace_back(std::move(gain));
  }
  if (const auto threat = fields.find("threat"))
    read(*threat, fields.names, std::get<AddThreat>(actions.emplace_back(AddThreat{})).amount);
  for (const SkillId skill : fields.names.skills.find_each<SkillId>(fields.items("cast")))
    actions.emplace_back(StartSkill{skill});

  fields.scaled("chance", effect.chance);
  if (const auto outcomes = fields.find("on")) read_outcomes(*outcomes, effect);
  if (!of_strike) fields.condition("when", effect.when);
  if (const auto to = fields.find("to"))
    to->choose(effect.on_caster, "recipient", {{"victim", false}, {"caster", true}});
  return effect;
}

}  // namespace

std::vector<Effect> read_effects(ScaledFields& fields, Duration stagger) {
  const Node& node = fields.node();
  const bool in_status = fields.section() == "status";
  const std::vector<Node> listed = fields.items("effects");
  std::vector<Effect> effects;
  const auto add = [&](Effect effect, const std::string& written) {
    if (effect.actions.empty()) return;
    node.reading().rename(node.path_to(fmt::format("effect.{}", effects.size())), written);
    effects.push_back(std::move(effect));
  };
  add(read_effect(fields, stagger, !in_status, !in_status), node.path());
  for (const Node& item : listed) {
    ScaledFields own(item, "effect", fields.names);
    add(read_effect(own, {}, true), item.path());
    own.finish();
  }
  return effects;
}

}  // namespace riposte
