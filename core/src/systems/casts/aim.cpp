#include "systems/casts/aim.hpp"

#include "state/history.hpp"
#include "systems/vision/vision.hpp"

namespace riposte {
namespace {

using AimResult = tl::expected<Aimed, Refusal>;

AimResult aim_at(const Body& body, const Entity& caster, const Skill& skill, const Numbers& numbers,
                 const Step& step) {
  const double range = range_to(body, caster);
  if (range > real(numbers(skill.range)) + touching_gap)
    return tl::unexpected(Refusal::out_of_range);
  if (range < real(numbers(skill.min_range)) - touching_gap)
    return tl::unexpected(Refusal::too_close);
  // A projectile or a dash can be sent towards a point behind a wall, and is stopped there.
  const auto needs_line = [&](const Strike& strike) {
    const bool travels = std::holds_alternative<Projectile>(strike.delivery) ||
                         std::holds_alternative<Dash>(strike.delivery);
    return !strike.targets.through_walls && !strike.at_caster &&
           (!travels || skill.aim == Aim::unit);
  };
  if (std::ranges::any_of(skill.strikes, needs_line) &&
      step.terrain().cuts(middle_of(body_of(caster, step.game)), middle_of(body))) {
    return tl::unexpected(Refusal::blocked);
  }
  return Aimed{{body.at, bearing_or(caster.pose.yaw, caster.pose.at, body.at)}};
}

/// Empty if it has been placed since.
std::optional<Pose> seen_pose(const Entity& unit, std::int64_t lag, const Step& step) {
  const Moment moment = moment_before(step.now(), lag);
  if (lag >= parts_of_tick) return step.history.at(moment).pose_of(unit, step.state.entities);
  // This tick's frame is not yet recorded.
  if (unit.placed > moment.tick) return std::nullopt;
  return interpolate(unit.pose_before, unit.pose, parts_of_tick - lag, parts_of_tick);
}

AimResult aim_at_unit(EntityId id, const Entity& caster, const Skill& skill, const Numbers& numbers,
                      std::int64_t lag, const Step& step) {
  const Entity* unit = step.living(id);
  if (unit == nullptr || hidden_from(caster, *unit, step))
    return tl::unexpected(Refusal::no_target);
  if (!can_affect(skill, caster, *unit)) return tl::unexpected(Refusal::wrong_target);
  if (unit == &caster) return Aimed{caster.pose, id};
  const std::optional<Pose> seen = seen_pose(*unit, lag, step);
  if (!seen) return tl::unexpected(Refusal::no_target);
  return aim_at(body_of(*unit, *seen, step.game), caster, skill, numbers, step)
      .map([&](Aimed aimed) { return Aimed{{seen->at, aimed.pose.yaw}, id}; });
}

AimResult resolve(const AimedAt& aim, const Entity& caster, const Skill& skill,
                  const Numbers& numbers, std::int64_t lag, const Step& step) {
  const auto* yaw = std::get_if<Angle>(&aim);
  const auto* point = std::get_if<Position>(&aim);
  const auto* unit = std::get_if<EntityId>(&aim);
  switch (skill.aim) {
    case Aim::self: return Aimed{caster.pose};
    case Aim::direction:
      if (point != nullptr || unit != nullptr) break;
      return Aimed{{caster.pose.at, yaw != nullptr ? normalized(*yaw) : caster.pose.yaw}};
    case Aim::point:
      if (point == nullptr) break;
      if (!in_world(*point)) return tl::unexpected(Refusal::out_of_world);
      return aim_at(Body{.at = *point}, caster, skill, numbers, step);
    case Aim::unit:
      if (unit == nullptr) break;
      return aim_at_unit(*unit, caster, skill, numbers, lag, step);
  }
  return tl::unexpected(Refusal::wrong_aim);
}

}  // namespace

double range_to(const Body& body, const Entity& from) {
  return distance_of(judge(Body{.at = from.pose.at}, body));
}

bool within_arc(Angle yaw, Angle center, Angle arc) {
  return 2 * std::abs(turn_between(center, yaw).count) <= arc.count;
}

bool can_affect(const Skill& skill, const Entity& caster, const Entity& unit) {
  return std::ranges::any_of(skill.strikes, [&](const Strike& strike) {
    return !strike.at_caster && affects(strike.targets, caster.id, caster.team, unit);
  });
}

AimResult take_aim(const AimedAt& aim, const Entity& caster, const Skill& skill,
                   const Numbers& numbers, std::int64_t lag, const Step& step) {
  const AimResult aimed = resolve(aim, caster, skill, numbers, lag, step);
  if (aimed && skill.facing &&
      !within_arc(aimed->pose.yaw, caster.pose.yaw, numbers(*skill.facing))) {
    return tl::unexpected(Refusal::not_facing);
  }
  return aimed;
}

}  // namespace riposte
