// Sums a skill up, for those who need no more than an estimate.
#include "base/match.hpp"
#include "geometry/body.hpp"
#include "geometry/placed_area.hpp"
#include "rules/numbers.hpp"
#include "rules/timing.hpp"

namespace riposte {
namespace {

std::int64_t reach_of(const Swing& swing, const Game& game) {
  std::int64_t reach = 0;
  for (const Archetype& archetype : game.archetypes) {
    for (const Collider& collider : archetype.colliders) {
      if (std::ranges::find(swing.hitboxes, collider.name) == swing.hitboxes.end()) continue;
      reach = std::max<std::int64_t>(
          reach, collider.body.at.z.count + bounding_radius(collider.body.shape));
    }
  }
  Length thrust;
  for (const Keyframe& keyframe : swing.keyframes) thrust = std::max(thrust, keyframe.pose.at.z);
  return reach + thrust.count;
}

bool is_foreseeable(const Zone& zone, const Strike& strike, const Skill& skill) {
  const Targets& targets = strike.targets;
  const bool unfiltered = targets.enemies && targets.layers == all_layers &&
                          (targets.with_tags | targets.without_tags) == 0 && !targets.max_targets &&
                          !targets.only && !strike.when;
  const bool fixed = zone.area.sizes.empty() && strike.windup.ratios.empty() &&
                     strike.windup.base.size() <= 1 && !skill.attack && !skill.steered &&
                     !skill.hold && !skill.two_point;
  return unfiltered && fixed && !strike.claimed && is_zero(zone.delay) && skill.aim != Aim::unit &&
         !strike.at_caster;
}

}  // namespace

SkillOutline outline_of(const Skill& skill, const Game& game) {
  const std::vector<double> usual = usual_attributes(game);
  const Numbers numbers{game, 1, usual};
  Timing timing;
  timing.plan(skill, numbers, {});
  SkillOutline outline{.range = numbers(skill.range),
                       .min_range = numbers(skill.min_range),
                       .cooldown = numbers(skill.cooldown),
                       .cast_length = timing.ends,
                       .hold = skill.hold ? numbers(*skill.hold) : Tick{}};

  std::int64_t reach = 0;
  for (const Strike& strike : skill.strikes) {
    outline.hostile |= strike.targets.enemies;
    const auto reach_of_zone = [&](const Zone& zone) {
      if (is_foreseeable(zone, strike, skill))
        outline.foreseen.push_back({numbers(strike.windup), outline.areas.size()});
      Area storage;
      return PlacedArea(outline.areas.emplace_back(sized(zone.area, numbers(zone.area), storage)))
          .bounds()
          .max_z;
    };
    reach = std::max(
        reach, match(
                   strike.delivery, reach_of_zone,
                   [&](const Swing& swing) { return reach_of(swing, game); },
                   [&](const Projectile& projectile) -> std::int64_t {
                     return numbers(projectile.range).count;
                   },
                   [&](const Dash& dash) -> std::int64_t { return numbers(dash.distance).count; },
                   [](const auto&) { return std::int64_t{0}; }));
  }
  const bool ranged = skill.aim == Aim::point || skill.aim == Aim::unit;
  outline.reach =
      ranged ? outline.range
             : Length(static_cast<std::int32_t>(std::min<std::int64_t>(reach, max_size.count)));
  return outline;
}

}  // namespace riposte
