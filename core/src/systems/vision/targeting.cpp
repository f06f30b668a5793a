#include "systems/vision/targeting.hpp"

#include "systems/vision/shared_vision.hpp"

namespace riposte {
namespace {

SharedVision& current_shared_vision(const Step& step) {
  if (step.game.shared_vision) step.shared_vision.note_changes(step.lists().sight_changed);
  return step.shared_vision;
}

}  // namespace

bool is_out_of_sight(const Entity& observer, const Entity& other, const Step& step, Sight least) {
  return step.corrections.has(observer.npc ? Correction::npcs_need_sight
                                           : Correction::targets_need_sight) &&
         sight_of(observer, other, scenery_of(step), current_shared_vision(step)) < least;
}

bool is_undetected(const Entity& observer, const Entity& other, const Step& step) {
  const VisionContext vision_context = scenery_of(step);
  if (!is_sneaking(other) || Eye(observer, vision_context).detects(other) ||
      step.state.reveals.shows(other.id, observer.team))
    return false;
  return !shares_vision(observer, step.game) || other.team == observer.team ||
         !current_shared_vision(step).detects(observer.team, other, vision_context);
}

bool has_lost_sight(const CastState& cast, const Entity& unit, const Step& step) {
  if (cast.source.depth > 0 && cast.source.began == step.now()) return false;
  const Entity* caster = step.entities.find(cast.source.cast.caster);
  return caster != nullptr && is_out_of_sight(*caster, unit, step);
}

const Entity* aimed_unit(const CastState& cast, const Step& step) {
  const Entity* unit = step.living(cast.target, cast.source);
  return unit == nullptr || has_lost_sight(cast, *unit, step) ? nullptr : unit;
}

}  // namespace riposte
