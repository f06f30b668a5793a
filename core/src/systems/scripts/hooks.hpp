// Where the phases tell a game's scripts what has happened. Call each only if the step wants it.
#pragma once

#include "systems/hits/pending_hits.hpp"
#include "systems/scripts/scripts.hpp"

namespace riposte {

/// About one entity, and caused by no cast.
inline Occurrence about(Hook hook, const Entity& unit) {
  return {hook, {.self = unit.id, .target = unit.id}};
}
/// The caster's.
Occurrence about(Hook hook, const CastState& cast);
/// For the handlers of `self`, who is the one or the other.
Occurrence about(Hook hook, const HitCause& cause, const Entity& victim, EntityId self,
                 const Step& step);

/// Its caster's own handlers hear only of the casts that it makes itself.
void notify_of_cast(Hook hook, const CastState& cast, const Step& step, std::uint32_t strike = 0);
/// The match's start, and the timers that are due.
void notify_of_time(const Step& step);
/// Of the contacts among the events from that one on.
void notify_of_contacts(std::size_t first_event, const Step& step);

}  // namespace riposte
