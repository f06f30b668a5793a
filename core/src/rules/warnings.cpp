// Finds the keys of a sound game that have no effect where they stand.
#include <set>

#include "base/flaws.hpp"
#include "riposte/script.hpp"
#include "rules/numbers.hpp"

namespace riposte {
namespace {

using std::string;

void note_started(std::span<const Effect> effects, std::set<SkillId>& started) {
  for (const Effect& effect : effects) {
    for (const Action& action : effect.actions) {
      if (const auto* start = std::get_if<StartSkill>(&action)) started.insert(start->skill);
    }
  }
}

/// How the game's own keys use each skill.
struct SkillUses {
  explicit SkillUses(const Game& game) {
    for (const Archetype& archetype : game.archetypes) {
      for (const KnownSkill& known : archetype.skills) cast.insert(known.skill);
    }
    for (const Status& status : game.statuses) {
      note_started(status.effects, started);
      for (const SkillSwap& swap : status.swaps) cast.insert(swap.to);
      for (const Reaction& reaction : status.reactions) reactions.insert(reaction.skill);
    }
    for (const Skill& skill : game.skills) {
      for (const Strike& strike : skill.strikes) {
        note_started(strike.effects, started);
        const auto* projectile = std::get_if<Projectile>(&strike.delivery);
        if (projectile != nullptr && projectile->then) started.insert(*projectile->then);
      }
    }
  }

  std::set<SkillId> cast;
  std::set<SkillId> started;
  std::set<SkillId> reactions;
};

void warn_of_limits(const Skill& skill, bool reacts, Flaws& warnings) {
  const string path = "skill." + skill.name + ".";
  const auto unused = [&](const char* key, bool given) {
    warnings.require(!given, path + key,
                     "does nothing: nobody casts this skill, and one that an effect, a projectile "
                     "or a reaction starts ignores it");
  };
  unused("cooldown", !reacts && !is_zero(skill.cooldown));
  unused("charges", skill.charges.base != ByRank{1});
  unused("cost", !skill.costs.empty());
  unused("combo", skill.combo.has_value());
  unused("when", skill.when.has_value());
  unused("hold", skill.hold.has_value());
  unused("tether", skill.tether.has_value());
  unused("recovery", !is_zero(skill.recovery));
  unused("footing", skill.footing != Footing::free);
}

void warn_of_strikes(const Skill& skill, Flaws& warnings) {
  for (std::size_t i = 0; const Strike& strike : skill.strikes) {
    const string path = "skill." + skill.name + ".strike." + std::to_string(i++);
    warnings.require(
        !std::holds_alternative<Dash>(strike.delivery) || !strike.targets.through_walls,
        path + ".through_walls", "does not take a dash through walls; make it a blink or a leap");
    for (std::size_t k = 0; const Effect& effect : strike.effects) {
      warnings.require(strike.guardable || effect.if_landed,
                       path + ".effect." + std::to_string(k++) + ".on",
                       "does nothing: this strike cannot be blocked");
    }
  }
}

/// Whether a strike of that skill goes to its aimed unit, and to nobody else if that one is dead.
bool needs_living_unit(const Skill& skill) {
  return skill.aim == Aim::unit && std::ranges::any_of(skill.strikes, [](const Strike& strike) {
           const auto* projectile = std::get_if<Projectile>(&strike.delivery);
           return (std::holds_alternative<Direct>(strike.delivery) && !strike.at_caster) ||
                  std::holds_alternative<Chain>(strike.delivery) ||
                  (projectile != nullptr && projectile->homing);
         });
}

void warn_of_handlers(const Game& game, Flaws& warnings) {
  for (const auto& [owner, index, hook, place] : game.scripts->handlers) {
    const string idle = ", so " + place.name + " at " + place.file + ":" +
                        std::to_string(place.line) + " never runs";
    if (owner == HandlerOwner::projectile) {
      const auto shoots = [](const Strike& strike) {
        return std::holds_alternative<Projectile>(strike.delivery);
      };
      const Skill& skill = game.skills[index];
      warnings.require(std::ranges::any_of(skill.strikes, shoots), "skill." + skill.name,
                       "has no projectile" + idle);
    } else if (hook == Hook::on_pulse) {
      const Status& status = game.statuses[index];
      warnings.require(!is_zero(status.pulse), "status." + status.name, "has no pulse" + idle);
    }
  }
}

}  // namespace

std::vector<Flaw> warnings_of(const Game& game) {
  Flaws warnings;
  const SkillUses uses(game);
  for (std::uint32_t index = 0; const Skill& skill : game.skills) {
    const SkillId id{index++};
    if (!uses.cast.contains(id) && (uses.started.contains(id) || uses.reactions.contains(id)))
      warn_of_limits(skill, uses.reactions.contains(id), warnings);
    warn_of_strikes(skill, warnings);
  }
  for (const Status& status : game.statuses) {
    for (const Reaction& reaction : status.reactions) {
      warnings.require(
          reaction.on != Occasion::kill || !needs_living_unit(game[reaction.skill]),
          "status." + status.name + ".reactions",
          "starts \"" + game[reaction.skill].name +
              "\" at a unit that has just died, which it cannot hit; use an area, or at_caster");
    }
  }
  if (game.scripts) warn_of_handlers(game, warnings);
  return warnings.take();
}

}  // namespace riposte
