#include "combat/strikes.hpp"

#include "combat/casts.hpp"
#include "combat/swings.hpp"
#include "common/match.hpp"
#include "geometry/body.hpp"

namespace riposte {
namespace {

/// The aimed unit, or else the caster. Null if the unit has died or left during the wind-up.
const Entity* subject_of(const Striking& striking, const Step& step) {
  if (striking.casting.target == EntityId::none) return &striking.caster;
  const Entity* unit = step.state.roster.find(striking.casting.target);
  return unit != nullptr && unit->alive() ? unit : nullptr;
}

void gather_direct(const Striking& striking, const Scene& scene, const Step& step,
                   std::vector<Blow>& blows) {
  const Entity* subject = subject_of(striking, step);
  if (subject == nullptr || !affects(striking.strike.targets, striking.caster, *subject)) return;
  const Slot slot = step.state.roster.slot_of(*subject);
  const std::vector<Collider>& colliders = step.game[subject->archetype].colliders;
  for (std::uint32_t i = 0; i < colliders.size(); ++i) {
    if (scene.is_live_hurtbox({slot, i}) &&
        (colliders[i].layers & striking.strike.targets.layers) != 0) {
      blows.push_back(striking.blow_on({slot, i}));
      return;
    }
  }
}

void gather_area(const Area& area, const Striking& striking, const History& history,
                 const Step& step, Column<std::uint32_t>& scratch, std::vector<Blow>& blows) {
  // The direction is fixed when the cast starts. The place follows the caster or the unit.
  Pose aim = striking.casting.aim;
  if (step.game[striking.casting.id.skill].aim != Aim::point) {
    const Entity* subject = subject_of(striking, step);
    if (subject == nullptr) return;
    aim.at = subject->pose.at;
  }
  const Targets& targets = striking.strike.targets;
  history.for_each_in(PlacedArea(area, carried(Pose{area.at, area.yaw}, aim)), Moment{step.now()},
                      targets.layers, step.state.roster, scratch, [&](Found found) {
                        if (affects(targets, striking.caster, step.entities()[found.slot])) {
                          blows.push_back(striking.blow_on(found));
                        }
                      });
}

}  // namespace

void Strikes::gather(const History& history, Step& step, std::vector<Blow>& blows) {
  blows.clear();
  const Scene& scene = history.scene(step.now());
  for (Entity& caster : step.entities()) {
    if (!caster.casting) continue;
    const std::vector<Strike>& strikes = step.game[caster.casting->id.skill].strikes;
    for (std::uint32_t i = 0; i < strikes.size(); ++i) {
      const Tick age = step.now() - caster.casting->started - step.game.ticks(strikes[i].windup);
      const Striking striking{caster, *caster.casting, strikes[i], i, age};
      match(
          strikes[i].delivery,
          [&](Direct) {
            if (age == Tick{}) gather_direct(striking, scene, step, blows);
          },
          [&](const Area& area) {
            if (age == Tick{}) gather_area(area, striking, history, step, found_, blows);
          },
          [&](const Swing& swing) {
            if (Tick{} <= age && age < step.game.ticks(swing.active)) {
              gather_swing(swing, striking, scene, step, found_, blows);
            }
          });
    }
  }
}

}  // namespace riposte
