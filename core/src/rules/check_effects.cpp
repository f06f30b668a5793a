// Finds the flaws of effects and statuses.
#include "base/match.hpp"
#include "rules/checker.hpp"

namespace riposte {
namespace {

using std::string;

void check_action(const string& path, const Action& action, Checker& checker) {
  const Game& game = checker.game;
  const auto number = [&](const char* key, const Formula& formula, Checker::Range range) {
    checker.formula_with_target(path + key, formula, range);
  };
  match(
      action,
      [&](const Damage& damage) {
        number(".damage", damage.amount, Checker::an_amount);
        number(".drain", damage.drain, Checker::a_factor);
        if (damage.type) checker.known(path + ".damage_type", *damage.type, game.damage_types);
        if (damage.critical_chance)
          number(".critical_chance", *damage.critical_chance, Checker::a_share);
      },
      [&](const Heal& heal) { number(".heal", heal.amount, Checker::an_amount); },
      [&](const Stagger& stagger) { number(".stagger", stagger.duration, Checker::a_time); },
      [](Interrupt) {},
      [&](const Push& push) {
        number(push.pull ? ".pull" : ".knockback", push.distance, Checker::a_length);
        number(".knock_up", push.height, Checker::a_length);
        checker.needs_gravity(path + ".knock_up", !is_zero(push.height));
        number(".push_time", push.duration, Checker::a_time);
        if (push.yaw)
          number(".push_yaw", *push.yaw,
                 {-full_turn.count, full_turn.count, "-360 to 360 degrees"});
        number(".bounce", push.bounce, Checker::a_share);
        checker.require(!push.pull || !push.yaw, path + ".push_yaw", "does not go with a pull");
      },
      [&](const AddStatus& add) {
        checker.known(path + ".status", add.status, game.statuses);
        if (add.duration) number(".duration", *add.duration, Checker::a_time);
      },
      [&](RemoveStatus remove) { checker.known(path + ".remove", remove.status, game.statuses); },
      [&](const Gain& gain) {
        checker.known(path + ".gain", gain.resource, game.resources);
        number(".gain", gain.amount, Checker::a_number);
      },
      [&](StartSkill start) { checker.known(path + ".cast", start.skill, game.skills); },
      [&](const Dispel& dispel) {
        if (dispel.most) number(".max_dispelled", *dispel.most, Checker::at_least_one);
      },
      [&](const AddThreat& threat) { number(".threat", threat.amount, Checker::a_number); });
}

void check_changes(const string& path, const Status& status, Checker& checker) {
  for (const SkillSwap& swap : status.swaps) {
    for (const SkillId skill : {swap.from, swap.to}) {
      if (skill != no_skill) checker.known(path + ".swap", skill, checker.game.skills);
    }
  }
  if (status.tether) {
    checker.formula_with_target(path + ".tether", status.tether->range, Checker::a_length);
    checker.require(!is_zero(status.tether->range), path + ".tether", "must be more than 0");
  }
  checker.formula_with_target(path + ".fade", status.fade, Checker::a_time);
  checker.formula_with_target(path + ".evasion", status.evasion, Checker::a_share);
  if (status.strength)
    checker.formula_with_target(path + ".strength", *status.strength, Checker::a_number);
}

void check_status(const Status& status, Checker& checker) {
  const string path = "status." + status.name;
  if (status.duration)
    checker.formula_with_target(path + ".duration", *status.duration, Checker::a_time);
  checker.formula_with_target(path + ".max_stacks", status.max_stacks, Checker::at_least_one);
  checker.formula_with_target(path + ".slow", status.slow, Checker::a_share);
  if (status.shield)
    checker.formula_with_target(path + ".shield", *status.shield, Checker::an_amount);
  for (const Modifier& modifier : status.modifiers) {
    const string part = path + (modifier.multiplies ? ".multiply" : ".add");
    checker.settable(part, modifier.attribute);
    checker.formula_with_target(part, modifier.amount,
                                modifier.multiplies ? Checker::a_factor : Checker::a_number);
  }
  checker.formula_with_target(path + ".pulse", status.pulse, Checker::a_time);
  checker.require(status.effects.empty() || !is_zero(status.pulse), path + ".pulse",
                  "is needed to say how often its effects come");
  check_effects(path, status.effects, checker);
  check_changes(path, status, checker);
  for (const Reaction& reaction : status.reactions) {
    checker.known(path + ".reactions", reaction.skill, checker.game.skills);
    checker.formula(path + ".reactions.chance", reaction.chance, Checker::a_share);
  }
}

}  // namespace

void check_effects(const string& path, std::span<const Effect> effects, Checker& checker) {
  for (std::size_t i = 0; i < effects.size(); ++i) {
    const string part = path + ".effect." + std::to_string(i);
    checker.formula_with_target(part + ".chance", effects[i].chance, Checker::a_share);
    checker.predicate(part + ".when", effects[i].when);
    checker.require(effects[i].if_landed || effects[i].if_guarded, part + ".on",
                    "must name hit, block or both");
    for (const Action& action : effects[i].actions) check_action(part, action, checker);
  }
}

void check_statuses(Checker& checker) {
  for (const Status& status : checker.game.statuses) check_status(status, checker);
}

}  // namespace riposte
