// Statuses: adding and ending them, their shields, their pulses and their reactions.
#pragma once

#include "systems/hits/pending_hits.hpp"
#include "systems/statuses/attributes.hpp"

namespace riposte {

inline constexpr std::size_t max_statuses = 256;

/// It lasts for `duration` ticks after this one, or until it is removed.
void add_status(Entity& entity, StatusId id, const Source& source, std::optional<Tick> duration,
                const Numbers& numbers, Step& step);

/// It spares reading the statuses of most of those that have none.
inline bool has_statuses(SlotRef at, const Step& step) {
  return step.lists().with_statuses.contains(at) && !step.entities.statuses[at].empty();
}

template <class Predicate>
void end_statuses(const Entity& entity, Step& step, const Predicate& is_over) {
  if (std::ranges::none_of(step.entities.statuses[entity], is_over)) return;
  std::erase_if(step.entities.statuses.edit(entity), [&](const StatusInstance& held) {
    if (!is_over(held)) return false;
    step.events.emplace_back(StatusChanged{entity.id, held.status, 0});
    return true;
  });
  step.lists().unsettled.insert(entity);
}

/// Takes damage from its shields, the soonest to end first. Returns how much they took.
Health absorb(const Entity& entity, Health damage, Step& step);

/// Whether any of its statuses starts a skill or ends on that occasion.
inline bool reacts_to(SlotRef at, Occasion occasion, const Step& step) {
  return step.lists().with_statuses.contains(at) &&
         std::ranges::any_of(step.entities.statuses[at], [&](const StatusInstance& held) {
           return step.rules[held.status].heeds(occasion);
         });
}
/// Lets its statuses start skills at the other party, and ends those that end on this occasion.
/// `cause` is the cast or the hit.
void react(const Entity& entity, Occasion occasion, const Source& cause, Pose at, EntityId other,
           Step& step);

void gather_status_pulses(PendingHits& hits, const Step& step);
/// Ends those whose last tick this is.
void expire_statuses(Step& step);

}  // namespace riposte
