#include "systems/casts/aim.hpp"

#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

using AimResult = tl::expected<Aimed, Refusal>;

AimResult aim_at(const Body& body, const Entity& caster, SkillId id, const Numbers& numbers,
                 std::int64_t lag, const Step& step) {
  const Skill& skill = step.game[id];
  const double range = range_to(body, step.pose(caster).at);
  if (range > real(numbers(skill.range)) + touching_gap)
    return tl::unexpected(Refusal::out_of_range);
  if (range < real(numbers(skill.min_range)) - touching_gap)
    return tl::unexpected(Refusal::too_close);
  if (step.rules[id].needs_line &&
      step.shielded(middle_of(step.entities.body(caster)), middle_of(body),
                    step.now() - Tick(lag / parts_of_tick))) {
    return tl::unexpected(Refusal::blocked);
  }
  return Aimed{{body.at, bearing_or(step.pose(caster).yaw, step.pose(caster).at, body.at)}};
}

/// Empty if it has been placed since.
std::optional<Pose> seen_pose(const Entity& unit, std::int64_t lag, const Step& step) {
  const Moment moment = moment_before(step.now(), lag);
  if (lag >= parts_of_tick) return step.history.at(moment).pose_of(unit);
  // This tick's frame is not yet recorded.
  if (unit.placed > moment.tick) return std::nullopt;
  return interpolate(step.entities.pose_before[unit], step.pose(unit), parts_of_tick - lag,
                     parts_of_tick);
}

AimResult aim_at_unit(EntityId id, const Entity& caster, SkillId skill, const Numbers& numbers,
                      std::int64_t lag, const Step& step) {
  const Entity* unit = step.living(id);
  if (unit == nullptr || is_undetected(caster, *unit, step))
    return tl::unexpected(Refusal::no_target);
  if (!can_affect(step.game[skill], caster, *unit, numbers, step.state))
    return tl::unexpected(Refusal::wrong_target);
  if (unit == &caster) return Aimed{step.pose(caster), id};
  const std::optional<Pose> seen = seen_pose(*unit, lag, step);
  if (!seen) return tl::unexpected(Refusal::no_target);
  const AimResult aimed =
      aim_at(step.entities.body(*unit, *seen), caster, skill, numbers, lag, step);
  if (!aimed) return aimed;
  // Last, since a wall or the range is the better answer. No player can name a hidden unit.
  if (is_out_of_sight(caster, *unit, step)) return tl::unexpected(Refusal::no_target);
  return Aimed{{seen->at, aimed->pose.yaw}, id};
}

AimResult resolve(const AimedAt& aim, const Entity& caster, SkillId skill, const Numbers& numbers,
                  std::int64_t lag, const Step& step) {
  const auto* yaw = std::get_if<Angle>(&aim);
  const auto* point = std::get_if<Position>(&aim);
  const auto* unit = std::get_if<EntityId>(&aim);
  switch (step.game[skill].aim) {
    case Aim::self: return Aimed{step.pose(caster)};
    case Aim::direction:
      if (point != nullptr || unit != nullptr) break;
      return Aimed{
          {step.pose(caster).at, yaw != nullptr ? normalized(*yaw) : step.pose(caster).yaw}};
    case Aim::point:
      if (point == nullptr) break;
      if (!in_world(*point)) return tl::unexpected(Refusal::out_of_world);
      return aim_at(Body{.at = *point}, caster, skill, numbers, lag, step);
    case Aim::unit:
      if (unit == nullptr) break;
      return aim_at_unit(*unit, caster, skill, numbers, lag, step);
  }
  return tl::unexpected(Refusal::wrong_aim);
}

}  // namespace

double range_to(const Body& body, Position from) {
  return distance_of(judge(Body{.at = from}, body));
}

bool within_arc(Angle yaw, Angle center, Angle arc) {
  return 2 * std::abs(turn_between(center, yaw).count) <= arc.count;
}

bool can_affect(const Skill& skill, const Entity& caster, const Entity& unit, const State& state) {
  return std::ranges::any_of(skill.strikes, [&](const Strike& strike) {
    return !strike.at_caster && affects(strike.targets, caster.id, caster.team, unit, state);
  });
}

bool can_affect(const Skill& skill, const Entity& caster, const Entity& unit,
                const Numbers& numbers, const State& state) {
  return std::ranges::any_of(skill.strikes, [&](const Strike& strike) {
    return !strike.at_caster && affects(strike.targets, caster.id, caster.team, unit, state) &&
           numbers.aimed_at(unit.id).holds(strike.targets.only);
  });
}

AimResult take_aim(const Cast& cast, const Entity& caster, SkillId id, const Numbers& numbers,
                   std::int64_t lag, const Step& step) {
  AimResult aimed = resolve(cast.aim, caster, id, numbers, lag, step);
  if (!aimed) return aimed;
  const Skill& skill = step.game[id];
  if (skill.facing && !within_arc(aimed->pose.yaw, step.pose(caster).yaw, numbers(*skill.facing)))
    return tl::unexpected(Refusal::not_facing);
  if (skill.two_point && cast.yaw) aimed->pose.yaw = normalized(*cast.yaw);
  if (skill.max_pitch > Angle{}) {
    const bool by_place = skill.aim == Aim::point || skill.aim == Aim::unit;
    aimed->pitch =
        std::clamp(by_place ? elevation(step.pose(caster).at, aimed->pose.at) : cast.pitch,
                   -skill.max_pitch, skill.max_pitch);
  }
  return aimed;
}

}  // namespace riposte
