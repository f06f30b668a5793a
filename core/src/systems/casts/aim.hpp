// Checks where a cast is aimed.
#pragma once

#include <tl/expected.hpp>

#include "systems/step.hpp"

namespace riposte {

struct Aimed {
  Pose pose;
  EntityId target = EntityId::none;
  Angle pitch;
};

/// It sees a unit as it was `lag` 256ths of a tick ago.
tl::expected<Aimed, Refusal> take_aim(const Cast& cast, const Entity& caster, SkillId id,
                                      const Numbers& numbers, std::int64_t lag, const Step& step);

/// From a position to the nearest part of a body, heights included, in millimetres.
double range_to(const Body& body, Position from);

/// Whether a yaw lies within an arc that is centred on another.
bool within_arc(Angle yaw, Angle center, Angle arc);

/// By side and by tag, and leaving aside the strike's condition.
inline bool affects(const Targets& targets, EntityId caster, TeamId team, const Entity& other,
                    const State& state) {
  const bool tagged = (targets.with_tags == 0 || (other.tags & targets.with_tags) != 0) &&
                      (other.tags & targets.without_tags) == 0;
  if (caster == other.id) return tagged && targets.self;
  if (!tagged || other.has(Trait::untargetable)) return false;
  const Stance stance = state.stance(caster, team, other);
  // Only a strike that affects both sides affects a neutral.
  return (stance == Stance::hostile || targets.allies) &&
         (stance == Stance::friendly || targets.enemies);
}

/// Whether any of the strikes that go to its aim affects that unit.
bool can_affect(const Skill& skill, const Entity& caster, const Entity& unit, const State& state);
/// The same, with their conditions.
bool can_affect(const Skill& skill, const Entity& caster, const Entity& unit,
                const Numbers& numbers, const State& state);

}  // namespace riposte
