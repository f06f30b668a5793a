#include "systems/hits/dashes.hpp"

#include <algorithm>

#include "systems/movement/leaps.hpp"
#include "systems/movement/motion.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {

void start_dash(const Dash& dash, Entity& caster, const CastState& casting,
                const StrikeContext& context, const Step& step) {
  const ForcedMove& forced = step.entities.details[caster].forced_move;
  const Traits excused = step.game[casting.skill()].usable_while;
  const bool able = caster.able(step.now()) || (excused & bit_of(Trait::stun)) != 0;
  if (!able || (caster.traits & bit_of(Trait::root) & ~excused) != 0 ||
      (forced.left > Tick{} && !forced.own))
    return;
  double distance = real(context.numbers(dash.distance));
  Angle yaw = casting.aim.yaw;
  double rise = 0;
  const Aim aim = step.game[casting.skill()].aim;
  if (aim == Aim::point || aim == Aim::unit) {
    const Entity* unit = aimed_unit(casting, step);
    const Position goal = unit != nullptr ? step.pose(*unit).at : casting.aim.at;
    // It ends just touching a unit.
    const double short_by =
        unit != nullptr ? step.hull(*unit).radius + step.hull(caster).radius - 2 : 0;
    if (dash.yaw == Angle{})
      distance = std::clamp(length(offset(step.pose(caster).at, goal)) - short_by, 0.0, distance);
    yaw = bearing_or(yaw, step.pose(caster).at, goal);
    rise = real(goal.y) - real(step.pose(caster).at.y);
  }
  const Position to =
      shifted(step.pose(caster).at, rotation(yaw + normalized(dash.yaw)).forward() * distance);
  const Tick time = casting.timing.windows[context.index].active - Tick{1};
  if (dash.blink) {
    const double most = step.game.gravity > Speed{} ? real(context.numbers(dash.distance)) : 0;
    force_move(
        caster,
        {.to = shifted3(to, {0, std::clamp(rise, -most, most), 0}), .left = Tick{1}, .blink = true},
        step);
  } else if (const Length height = context.numbers(dash.height); height > Length{}) {
    start_leap(caster, shifted3(to, {0, std::clamp(rise, -real(max_reach), real(height)), 0}),
               height, time, step);
  } else {
    force_move(caster, {to, time, true}, step);
  }
}

void bend_dash(const Dash& dash, const Entity& caster, const CastState& casting,
               const StrikeContext& context, const Step& step) {
  const ForcedMove forced = step.entities.details[caster].forced_move;
  if (!forced.own || forced.left == Tick{}) return;
  const Position at = step.pose(caster).at;
  if (const Entity* unit = dash.homing ? aimed_unit(casting, step) : nullptr) {
    const double touching = step.hull(*unit).radius + step.hull(caster).radius - 2;
    // It allows for the step that its unit will take, or it would always end one step short.
    const Position goal = shifted(step.pose(*unit).at,
                                  offset(step.entities.pose_before[*unit].at, step.pose(*unit).at));
    const double fastest = 2 * real(context.numbers(dash.distance)) *
                           static_cast<double>(forced.left.count) /
                           static_cast<double>(std::max<std::int64_t>(
                               casting.timing.windows[context.index].active.count - 1, 1));
    const double distance = std::clamp(length(offset(at, goal)) - touching, 0.0, fastest);
    force_move(caster,
               {shifted(at, rotation(bearing_or(casting.aim.yaw, at, goal)).forward() * distance),
                forced.left, true},
               step);
  } else if (const Skill& skill = step.game[casting.skill()];
             skill.steered && skill.aim == Aim::direction) {
    const Vec way =
        rotation(casting.aim.yaw + normalized(dash.yaw)).forward() * length(offset(at, forced.to));
    force_move(caster, {shifted(at, way), forced.left, true}, step);
  }
}

}  // namespace riposte
