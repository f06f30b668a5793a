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

bool is_fixed(const Formula& formula) { return formula.ratios.empty() && formula.base.size() <= 1; }

/// It hits enemies where the cast was aimed, at a fixed time, with no filter.
bool is_plain(const Strike& strike, const Skill& skill) {
  const Targets& targets = strike.targets;
  const bool unfiltered = targets.enemies && targets.layers == all_layers &&
                          (targets.with_tags | targets.without_tags) == 0 && !targets.only &&
                          !strike.when;
  const bool fixed =
      is_fixed(strike.windup) && !skill.attack && !skill.steered && !skill.hold && !skill.two_point;
  return unfiltered && fixed && skill.aim != Aim::unit && !strike.at_caster;
}

bool is_foreseeable(const Zone& zone, const Strike& strike, const Skill& skill) {
  return is_plain(strike, skill) && zone.area.sizes.empty() && is_zero(zone.delay) &&
         !strike.targets.max_targets && !strike.claimed;
}

/// `area` is the place that its area would have. Empty for any other delivery.
std::optional<StrikeOutline> outline_of(const Strike& strike, const Skill& skill, std::size_t area,
                                        const Numbers& numbers, int tick_rate) {
  const auto& most = strike.targets.max_targets;
  StrikeOutline outline{.windup = numbers(strike.windup),
                        .active = Tick{1},
                        .delivery = area,
                        .max_targets = most ? numbers(*most) : 0,
                        .claimed = strike.claimed,
                        .foreseeable = is_plain(strike, skill) && numbers(strike.times) <= 1 &&
                                       !strike.targets.through_walls && (!most || is_fixed(*most))};
  if (const auto* zone = std::get_if<Zone>(&strike.delivery)) {
    outline.foreseeable &= zone->area.sizes.empty() && is_zero(zone->delay) && is_zero(zone->lasts);
  } else if (const auto* swing = std::get_if<Swing>(&strike.delivery)) {
    SwingOutline swung{swing->hitboxes};
    for (const auto& [time, pose] : swing->keyframes)
      swung.keyframes.emplace_back(
          static_cast<double>(time.count()) / std::max(swing->active.base.front(), 1.0), pose);
    outline.active = std::max(numbers(swing->active), Tick{1});
    outline.delivery = std::move(swung);
    outline.foreseeable &= is_fixed(swing->active) && !swing->rehit;
  } else if (const auto* shot = std::get_if<Projectile>(&strike.delivery)) {
    const ProjectileOutline flown{shot->start, std::max(numbers(shot->speed), Speed{1}),
                                  numbers(shot->range), numbers(shot->radius)};
    outline.active = Tick(1 + (std::int64_t{flown.range.count} * tick_rate / flown.speed.count));
    outline.delivery = flown;
    outline.max_targets =
        std::min(numbers(shot->pierce) + 1, most ? outline.max_targets : INT32_MAX);
    outline.foreseeable &= skill.aim == Aim::direction && !shot->homing && shot->stops_at == 0 &&
                           is_fixed(shot->speed) && is_fixed(shot->range) &&
                           is_fixed(shot->radius) && is_fixed(shot->pierce);
  } else {
    return std::nullopt;
  }
  return outline;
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
    if (auto brief = outline_of(strike, skill, outline.areas.size(), numbers, game.tick_rate))
      outline.strikes.push_back(std::move(*brief));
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
