// Statuses: adding and ending them, their shields, their pulses and their reactions.
#pragma once

#include "systems/hits/pending_hits.hpp"
#include "systems/statuses/attributes.hpp"

namespace riposte {

inline constexpr std::size_t max_statuses = 256;

/// It lasts for `duration` ticks after this one, or until it is removed.
void add_status(Entity& entity, StatusId id, const Source& source, std::optional<Tick> duration,
                const Numbers& numbers, Step& step);

/// Outside a hit, and so it holds at once. It lasts for its own duration if none is given.
void give_status(Entity& entity, StatusId id, const Source& source,
                 std::optional<Duration> duration, Step& step);

/// After the game has changed its numbers. It keeps its time left, and its shield does not grow.
void rework_status(const Entity& holder, StatusInstance& held, const Step& step);

/// By its serial number. Null if it has ended.
StatusInstance* find_status(EntityId holder, std::uint32_t serial, const Step& step);
void edit_status(const Entity& holder, StatusInstance& held, const EditStatus& edit, Step& step);

/// It spares reading the statuses of most of those that have none.
inline bool has_statuses(SlotRef at, const Step& step) {
  return step.lists().with_statuses.contains(at) && !step.entities.statuses[at].empty();
}

/// For one that is about to be taken off its holder.
void note_status_end(const Entity& holder, const StatusInstance& held, StatusEnd reason,
                     const Step& step);

template <class Test>
void end_statuses(const Entity& entity, const Step& step, const Test& is_over,
                  StatusEnd reason = StatusEnd::removed) {
  if (std::ranges::none_of(step.entities.statuses[entity], is_over)) return;
  std::erase_if(step.entities.statuses.edit(entity), [&](const StatusInstance& held) {
    if (!is_over(held)) return false;
    note_status_end(entity, held, reason, step);
    return true;
  });
  step.lists().unsettled.insert(entity);
}

void dispel(const Entity& entity, const Dispel& kinds, const Numbers& numbers, const Step& step);

/// The chance that an attack misses it.
double evasion_of(const Entity& entity, const Step& step);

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
           Step& step, bool by_pulse = false);

void gather_status_pulses(PendingHits& hits, const Step& step);
/// Ends those whose last tick this is or whose tether has broken, and fades those that fade.
void expire_statuses(Step& step);

}  // namespace riposte
