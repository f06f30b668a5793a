// Statuses: adding and ending them, their pulses and reactions, and the attributes that they
// change.
#pragma once

#include "systems/hits/hit_collector.hpp"

namespace riposte {

inline constexpr std::size_t max_statuses = 256;

/// It lasts for `duration` ticks after this one, or until it is removed.
void add_status(Entity& entity, StatusId id, const Source& source, std::optional<Tick> duration,
                const Numbers& numbers, Step& step);

template <class Predicate>
void end_statuses(Entity& entity, Step& step, const Predicate& is_over) {
  std::erase_if(entity.statuses, [&](const StatusInstance& held) {
    if (!is_over(held)) return false;
    step.events.emplace_back(StatusChanged{entity.id, held.status, 0});
    entity.unsettled = true;
    return true;
  });
}

/// Takes damage from its shields, the soonest to end first. Returns how much they took.
Health absorb(Entity& entity, Health damage, Step& step);

/// Lets its statuses start skills at the other party, and ends those that end on this occasion.
/// `cause` is the cast or the hit.
void react(Entity& entity, Occasion occasion, const Source& cause, Pose at, EntityId other,
           Step& step);

/// Only those of its attributes that follow its health.
void settle_health(Entity& entity);
/// Works out its attributes, traits and tags from its base and its statuses.
void apply_statuses(Entity& entity, const Game& game);
/// Does that, and ends a cast that they now forbid.
void settle(Entity& entity, Step& step);
inline void settle_if_changed(Entity& entity, Step& step) {
  if (entity.unsettled) settle(entity, step);
}

void gather_status_pulses(HitCollector& collector);

}  // namespace riposte
