#include "systems/vision/targeting.hpp"

#include <algorithm>

namespace riposte {

bool is_out_of_sight(const Entity& observer, const Entity& other, const Step& step, Sight least) {
  return step.corrections.has(observer.npc ? Correction::npcs_need_sight
                                           : Correction::targets_need_sight) &&
         sight_of(observer, other, {step.state, step.terrain}) < least;
}

bool is_undetected(const Entity& observer, const Entity& other, const Step& step) {
  const Scenery scenery{step.state, step.terrain};
  if (!is_sneaking(other) || Eye(observer, scenery).detects(other)) return false;
  for (const Revealed& shown : step.state.revealed) {
    if (shown.entity == other.id && shown.to(observer)) return false;
  }
  return !shares_vision(observer, step.game) ||
         std::ranges::none_of(step.entities.slots(), [&](const Entity& ally) {
           return ally.alive() && ally.team == observer.team && Eye(ally, scenery).detects(other);
         });
}

const Entity* aimed_unit(const CastState& cast, const Step& step) {
  const Entity* unit = step.living(cast.target, cast.source);
  if (unit == nullptr || cast.source.depth > 0) return unit;
  const Entity* caster = step.entities.find(cast.source.cast.caster);
  return caster != nullptr && is_out_of_sight(*caster, *unit, step) ? nullptr : unit;
}

}  // namespace riposte
