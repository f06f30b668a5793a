#include "script/effects.hpp"

#include <algorithm>

namespace riposte::script {
namespace {

using Actions = std::vector<Action>;

/// It is rounded only after resistances.
Scaled<Health> amount_in(const Argument& amount) {
  Scaled<Health> scaled;
  scaled.base = {std::max(amount.number(), 0.0)};
  return scaled;
}

void read_damage(Options& options, const Vocabulary& names, Actions& actions) {
  const Argument amount = options["damage"];
  if (!amount) return;
  auto& damage = std::get<Damage>(actions.emplace_back(Damage{amount_in(amount)}));
  if (const Argument type = options["damage_type"])
    damage.type = type.named<DamageTypeId>(names.damage_types);
  if (const Argument critical = options["critical"]) damage.can_be_critical = critical.flag();
  if (const Argument drain = options["drain"]) damage.drain = drain.number(0);
}

void read_push(Options& options, Machine& machine, Actions& actions) {
  const Argument knockback = options["knockback"];
  const Argument pull = options["pull"];
  const Argument height = options["knock_up"];
  if (!knockback && !pull && !height) return;
  if (knockback && pull) machine.fail("a pull cannot go with a knockback");
  if (height && machine.world().game().gravity == Speed{})
    machine.fail("knock_up needs game.gravity or game.map");
  Push push{.duration = Duration(height ? 750 : 200), .pull = static_cast<bool>(pull)};
  if (knockback || pull) push.distance = (pull ? pull : knockback).length();
  if (height) push.height = height.length();
  if (const Argument time = options["push_time"]) push.duration = time.time();
  if (const Argument yaw = options["push_yaw"]) push.yaw = yaw.yaw();
  if (const Argument bounce = options["bounce"]) push.bounce = bounce.number(0, 1);
  actions.emplace_back(std::move(push));
}

void read_dispel(Options& options, const Vocabulary& names, Actions& actions) {
  const Argument kinds = options["dispel"];
  if (!kinds) return;
  Dispel dispel;
  kinds.for_each([&](const Argument& kind) {
    if (const bool built_in = dispel.add_kind(kind.text());
        !built_in || names.tags.find(kind.text()))
      dispel.tags |= kind.tags();
  });
  if (const Argument most = options["max_dispelled"]) dispel.most = most.count(1, 10'000);
  actions.emplace_back(std::move(dispel));
}

void read_statuses(Options& options, const Vocabulary& names, Actions& actions) {
  options["remove"].for_each([&](const Argument& status) {
    actions.emplace_back(RemoveStatus{status.named<StatusId>(names.statuses)});
  });
  read_dispel(options, names, actions);
  const Argument added = options["status"];
  if (!added) return;
  std::optional<Scaled<Duration>> duration;
  if (const Argument time = options["duration"]) duration = time.time();
  added.for_each([&](const Argument& status) {
    actions.emplace_back(AddStatus{status.named<StatusId>(names.statuses), duration});
  });
}

}  // namespace

ApplyEffect read_effect(EntityId victim, const Argument& table) {
  Machine& machine = table.machine();
  const Vocabulary& names = machine.names;
  if (!table) table.expected("a table, such as {damage = 10}");
  Options options(table);
  ApplyEffect request{victim};
  Actions& actions = request.effect.actions;
  read_damage(options, names, actions);
  if (const Argument heal = options["heal"]) actions.emplace_back(Heal{amount_in(heal)});
  if (const Argument stagger = options["stagger"]) actions.emplace_back(Stagger{stagger.time()});
  if (options["interrupt"].flag()) actions.emplace_back(Interrupt{});
  read_push(options, machine, actions);
  read_statuses(options, names, actions);
  if (const Argument gain = options["gain"]) {
    const Options amounts(gain);
    for (const Options::Entry& entry : amounts.entries()) {
      const auto resource = names.resources.find(entry.key);
      if (!resource) machine.fail(names.resources.complaint(entry.key));
      actions.emplace_back(Gain{ResourceId{*resource}, amounts.value_of(entry).number()});
    }
  }
  if (const Argument threat = options["threat"]) actions.emplace_back(AddThreat{threat.number()});
  options["cast"].for_each([&](const Argument& skill) {
    actions.emplace_back(StartSkill{skill.named<SkillId>(names.skills)});
  });
  if (const Argument from = options["from"]) request.from = from.position();
  request.source = options["source"].unit_or_none();
  options.finish();
  machine.charge(10 * actions.size());
  return request;
}

}  // namespace riposte::script
