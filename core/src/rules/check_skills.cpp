// Finds the flaws of skills, and the skills that start each other in a circle.
#include <set>

#include "rules/checker.hpp"

namespace riposte {
namespace {

using std::string;

void check_delivery(const string& /*path*/, Direct /*direct*/, const Skill& /*skill*/,
                    Checker& /*checker*/) {}

void check_delivery(const string& path, const Zone& zone, const Skill& /*skill*/,
                    Checker& checker) {
  constexpr std::array names{"radius", "inner_radius", "angle", "side", "length", "width"};
  std::size_t ranks = 1;
  bool has_ratios = false;
  for (const auto& [dimension, formula] : zone.area.sizes) {
    checker.formula(path + ".area." + names.at(index_of(dimension)), formula, Checker::a_distance);
    ranks = std::max(ranks, formula.base.size());
    has_ratios |= !formula.ratios.empty();
  }
  std::vector<Flaw> flaws;
  for (int rank = 1; index_of(rank) <= ranks && flaws.empty(); ++rank) {
    const Sizes sizes = Numbers{checker.game, rank}(zone.area);
    Area storage;
    flaws = check(has_ratios ? sized(zone.area, sizes, storage) : resized(zone.area, sizes));
  }
  checker.add(path + ".area", flaws);
  checker.offset(path + ".area", zone.area.area.at);
  checker.formula(path + ".delay", zone.delay, Checker::a_time);
  checker.formula(path + ".lasts", zone.lasts, Checker::a_time);
  checker.formula(path + ".pulse", zone.pulse, Checker::a_time);
  checker.require(is_zero(zone.lasts) == is_zero(zone.pulse),
                  path + (is_zero(zone.lasts) ? ".lasts" : ".pulse"),
                  "is needed: a lasting area says both how long it lasts and how often it pulses");
}

void check_delivery(const string& path, const Swing& swing, const Skill& /*skill*/,
                    Checker& checker) {
  checker.needed(path + ".active", swing.active, Checker::a_time);
  checker.require(!swing.hitboxes.empty(), path + ".hitboxes", "must name at least one");
  checker.require(swing.keyframes.size() <= 256, path + ".keyframes", "must be at most 256");
  const double active = swing.active.base.empty() ? 0 : swing.active.base.front();
  checker.require(swing.keyframes.empty() || (1 <= active && active <= 60'000), path + ".active",
                  "must be 1 ms to 60 s with keyframes");
  Duration earliest{};
  for (std::size_t i = 0; i < swing.keyframes.size(); ++i) {
    const auto [time, pose] = swing.keyframes[i];
    const string part = path + ".keyframes." + std::to_string(i);
    checker.require(earliest <= time, part + ".time", "must come after the keyframe before it");
    checker.require(static_cast<double>(time.count()) <= active, part + ".time",
                    "must be within the active window, from whose start it counts");
    checker.within(part + ".yaw", pose.yaw.count, {-360'000, 360'000, "within ten turns of 0"});
    checker.offset(part, pose.at);
    earliest = std::min(time, max_duration) + Duration{1};
  }
}

void check_delivery(const string& strike, const Projectile& projectile, const Skill& skill,
                    Checker& checker) {
  const string path = strike + ".projectile";
  checker.needed(path + ".speed", projectile.speed,
                 {0, max_projectile_speed.count, "0 to 1,000 km/s"});
  checker.needed(path + ".range", projectile.range, Checker::a_length);
  checker.formula(path + ".radius", projectile.radius, Checker::a_length);
  checker.formula(path + ".pierce", projectile.pierce, Checker::a_count);
  checker.offset(path, projectile.start.at);
  checker.require(!projectile.homing || skill.aim == Aim::unit, path + ".homing",
                  R"(needs aim = "unit")");
  checker.require(!projectile.through_point || skill.aim == Aim::point, path + ".through_point",
                  R"(needs aim = "point")");
  if (projectile.then) checker.known(path + ".then", *projectile.then, checker.game.skills);
}

void check_delivery(const string& strike, const Chain& chain, const Skill& skill,
                    Checker& checker) {
  const string path = strike + ".chain";
  checker.formula(path + ".jumps", chain.jumps, Checker::a_count);
  checker.needed(path + ".range", chain.range, Checker::a_length);
  checker.formula(path + ".factor", chain.factor, Checker::a_factor);
  checker.require(skill.aim == Aim::unit, path, R"(needs aim = "unit")");
}

void check_delivery(const string& strike, const Dash& dash, const Skill& skill, Checker& checker) {
  const string path = strike + ".dash";
  checker.needed(path + ".distance", dash.distance, Checker::a_length);
  checker.formula(path + ".duration", dash.duration, Checker::a_time);
  checker.formula(path + ".reach", dash.reach, Checker::a_length);
  checker.formula(path + ".height", dash.height, Checker::a_length);
  checker.needs_gravity(path + ".height", !is_zero(dash.height));
  const bool leaps = !is_zero(dash.height);
  checker.require(!dash.blink || !leaps, path + ".height", "does not go with a blink");
  checker.require(!dash.stops || !(dash.blink || leaps), path + ".stops",
                  "does not go with a leap or a blink");
  checker.require(
      !dash.homing || (skill.aim == Aim::unit && !dash.blink && !leaps && dash.yaw == Angle{}),
      path + ".homing", R"(needs aim = "unit", and does not go with a leap, a blink or a yaw)");
}

void check_delivery(const string& strike, const Summon& summon, const Skill& /*skill*/,
                    Checker& checker) {
  const string path = strike + ".summon";
  if (summon.archetype)
    checker.known(path + ".archetype", *summon.archetype, checker.game.archetypes);
  checker.formula(path + ".count", summon.count, Checker::a_count);
  if (summon.lasts) checker.needed(path + ".lasts", *summon.lasts, Checker::a_time);
  if (summon.most) checker.formula(path + ".max", *summon.most, Checker::at_least_one);
  for (const StatusId status : summon.statuses)
    checker.known(path + ".status", status, checker.game.statuses);
}

void check_strike(const string& path, const Strike& strike, const Skill& skill, Checker& checker) {
  checker.formula(path + ".windup", strike.windup, Checker::a_time);
  checker.formula(path + ".times", strike.times, Checker::at_least_one);
  checker.formula(path + ".interval", strike.interval, Checker::a_time);
  const bool once = strike.times.ratios.empty() &&
                    std::ranges::all_of(strike.times.base, [](double n) { return n <= 1; });
  checker.require(once || !is_zero(strike.interval), path + ".interval",
                  "is needed to strike more than once");
  std::visit([&](const auto& delivery) { check_delivery(path, delivery, skill, checker); },
             strike.delivery);

  const Targets& targets = strike.targets;
  const bool on_caster = strike.at_caster || skill.aim != Aim::unit;
  checker.require(
      !std::holds_alternative<Direct>(strike.delivery) || !on_caster || targets.self, path,
      R"(can reach nobody: give it an area, hitboxes, a projectile, aim = "unit" or targets = ["self"])");
  const auto* zone = std::get_if<Zone>(&strike.delivery);
  const bool summons = std::holds_alternative<Summon>(strike.delivery);
  const bool stays = zone != nullptr || summons || std::holds_alternative<Direct>(strike.delivery);
  checker.require(!summons || strike.effects.empty(), path + ".summon",
                  "hits nobody; give the effects a [[skill.NAME.strike]] of their own");
  checker.predicate(path + ".when", strike.when);
  checker.predicate(path + ".only", targets.only);
  checker.require(!strike.claimed || !(strike.when || skill.steered || skill.hold),
                  path + ".claimed", "does not go with when, steered or hold");
  const bool instant =
      zone != nullptr && is_zero(zone->delay) && is_zero(zone->lasts) && skill.aim != Aim::unit;
  checker.require(
      !strike.claimed || (once && (instant || std::holds_alternative<Swing>(strike.delivery))),
      path + ".claimed",
      "only goes with hitboxes, or an area that is not aimed at a unit, and that strike once and "
      "at once");
  checker.require(stays || !strike.at_caster, path + ".at_caster",
                  "only goes with an area, a summon or a direct hit");
  checker.require(stays || !targets.self || targets.enemies || targets.allies, path + ".targets",
                  "must name more than the caster, whom this delivery cannot hit");
  checker.require(zone == nullptr || !zone->follows || skill.aim != Aim::point || strike.at_caster,
                  path + ".follows", R"(has nobody to follow with aim = "point")");
  checker.require(targets.enemies || targets.allies || targets.self, path + ".targets",
                  "must name at least one side");
  if (targets.max_targets)
    checker.formula(path + ".max_targets", *targets.max_targets, Checker::at_least_one);
  if (strike.falloff) {
    checker.formula(path + ".falloff.from", strike.falloff->from, Checker::a_length);
    checker.needed(path + ".falloff.to", strike.falloff->to, Checker::a_length);
    const Numbers first{checker.game};
    checker.require(!strike.falloff->to.ratios.empty() ||
                        first(strike.falloff->from) <= first(strike.falloff->to),
                    path + ".falloff.from", R"(must not be beyond "to")");
    checker.formula(path + ".falloff.factor", strike.falloff->factor, Checker::a_factor);
  }
  check_effects(path, strike.effects, checker);
}

void check_ranges(const string& path, const Skill& skill, bool known, Checker& checker) {
  checker.formula(path + ".range", skill.range, Checker::a_length);
  checker.formula(path + ".min_range", skill.min_range, Checker::a_length);
  const bool ranged = skill.aim == Aim::point || skill.aim == Aim::unit;
  const string only_ranged =
      R"(only applies with aim = "point" or "unit"; an area or a projectile sets its own)";
  checker.require(ranged || is_zero(skill.range), path + ".range", only_ranged);
  checker.require(ranged || is_zero(skill.min_range), path + ".min_range", only_ranged);
  const Numbers first{checker.game};
  checker.require(
      !ranged || !skill.range.ratios.empty() || first(skill.min_range) <= first(skill.range),
      path + ".min_range", "must not be more than the range");
  // One that is only ever started by another has no use for a range.
  checker.require(!ranged || !is_zero(skill.range) || !known, path + ".range",
                  "is needed to aim at a point or a unit");
}

/// `known` is whether any archetype has it, or any status lends it.
void check_skill(const Skill& skill, bool known, Checker& checker) {
  const string path = "skill." + skill.name;
  check_ranges(path, skill, known, checker);
  if (skill.facing) checker.formula(path + ".facing", *skill.facing, Checker::an_arc);
  checker.within(path + ".max_pitch", skill.max_pitch.count, {0, 9000, "0 to 90 degrees"});
  if (skill.max_rewind)
    checker.within(path + ".max_rewind", static_cast<double>(skill.max_rewind->count()),
                   Checker::a_rewind);
  checker.formula(path + ".cooldown", skill.cooldown, Checker::a_time);
  checker.formula(path + ".charges", skill.charges, Checker::at_least_one);
  checker.formula(path + ".recovery", skill.recovery, Checker::a_time);
  for (const Cost& cost : skill.costs) {
    checker.known(path + ".cost", cost.resource, checker.game.resources);
    checker.formula(path + ".cost", cost.amount, Checker::a_factor);
  }
  if (skill.combo) {
    checker.formula(path + ".combo.window", skill.combo->window, Checker::a_time);
    checker.require(!skill.combo->after.empty(), path + ".combo.after",
                    "must name at least one skill");
    for (const SkillId before : skill.combo->after)
      checker.known(path + ".combo.after", before, checker.game.skills);
  }
  checker.predicate(path + ".when", skill.when);
  checker.require(!skill.two_point || skill.aim == Aim::point, path + ".aim", "must be a point");
  if (skill.hold) checker.needed(path + ".hold", *skill.hold, Checker::a_time);
  if (skill.tether) {
    checker.needed(path + ".tether", *skill.tether, Checker::a_length);
    checker.require(skill.aim == Aim::unit, path + ".tether", R"(needs aim = "unit")");
  }
  checker.require(skill.strikes.size() <= 256, path + ".strike", "must be at most 256");
  for (std::size_t i = 0; i < skill.strikes.size(); ++i) {
    check_strike(path + ".strike." + std::to_string(i), skill.strikes[i], skill, checker);
  }
}

std::set<SkillId> started_by(const Skill& skill) {
  std::set<SkillId> started;
  for (const Strike& strike : skill.strikes) {
    const auto* projectile = std::get_if<Projectile>(&strike.delivery);
    if (projectile != nullptr && projectile->then) started.insert(*projectile->then);
    for (const Effect& effect : strike.effects) {
      for (const Action& action : effect.actions) {
        if (const auto* start = std::get_if<StartSkill>(&action)) started.insert(start->skill);
      }
    }
  }
  return started;
}

/// A search in depth, with a stack of its own, since a file can chain any number of skills.
void check_cycles(Checker& checker) {
  const Game& game = checker.game;
  struct Visit {
    SkillId skill;
    std::set<SkillId> next;
  };
  std::vector<bool> seen(game.skills.size());
  std::vector<Visit> track;
  std::vector<bool> on_track(game.skills.size());
  // Each cycle's words can be as long as the file.
  int cycles_to_name = 200;
  const auto enter = [&](SkillId skill) {
    if (index_of(skill) >= seen.size()) return;
    if (!seen[index_of(skill)]) {
      seen[index_of(skill)] = true;
      on_track[index_of(skill)] = true;
      track.push_back({skill, started_by(game[skill])});
      return;
    }
    if (!on_track[index_of(skill)] || cycles_to_name == 0) return;
    --cycles_to_name;
    string cycle;
    for (auto step = std::ranges::find(track, skill, &Visit::skill); step != track.end(); ++step)
      cycle += game[step->skill].name + " -> ";
    checker.add("skill." + game[skill].name, "starts itself again: " + cycle + game[skill].name);
  };
  for (std::uint32_t first = 0; first < game.skills.size(); ++first) {
    for (enter(SkillId{first}); !track.empty();) {
      std::set<SkillId>& next = track.back().next;
      if (next.empty()) {
        on_track[index_of(track.back().skill)] = false;
        track.pop_back();
      } else {
        enter(next.extract(next.begin()).value());
      }
    }
  }
}

}  // namespace

void check_skills(Checker& checker) {
  std::set<SkillId> known;
  for (const Archetype& archetype : checker.game.archetypes) {
    for (const KnownSkill& own : archetype.skills) known.insert(own.skill);
  }
  for (const Status& status : checker.game.statuses) {
    for (const SkillSwap& swap : status.swaps) known.insert(swap.to);
  }
  for (std::uint32_t id = 0; const Skill& skill : checker.game.skills)
    check_skill(skill, known.contains(SkillId{id++}), checker);
  check_cycles(checker);
}

}  // namespace riposte
