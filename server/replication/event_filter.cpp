#include "replication/event_filter.hpp"

#include <algorithm>

#include "base/match.hpp"
#include "base/prefetch.hpp"
#include "replication/event_list.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/events.hpp"

namespace riposte {
namespace {

using EventKind = EncodedEvent::Kind;

/// No event takes less for each time that it is listed.
constexpr std::size_t least_event_bytes = 8;

[[gnu::always_inline]] inline void write(std::string_view event, bool must_arrive,
                                         EventOutput out) {
  if (out.all != nullptr) out.all->append(event);
  if (must_arrive) out.kept.append(event);
}

void write(const Event& event, bool must_arrive, EventOutput out) {
  static thread_local wire::Writer bytes;
  bytes.clear();
  wire::append_event(bytes, event);
  write(bytes.bytes(), must_arrive, out);
}

/// The event as told to one who knows of only some entities.
Event redacted(Event event, const auto& known) {
  // Returns whether it was hidden.
  const auto hide = [&](EntityId& id) {
    const bool hidden = id != EntityId::none && !known(id);
    if (hidden) id = EntityId::none;
    return hidden;
  };
  match(
      event,
      [&](CastStarted& started) {
        if (!hide(started.target)) return;
        // These say where the unit stands.
        started.aim = {};
        started.pitch = {};
      },
      [&](Hit& hit) {
        if (hide(hit.victim)) {
          hit.health = {};
          hit.impact.reset();
        }
        if (hide(hit.cast.caster)) hit.cast.sequence = 0;
      },
      [&](Died& died) {
        hide(died.entity);
        hide(died.killer);
        std::erase_if(died.assists, [&](EntityId assist) { return !known(assist); });
      },
      [](auto&) {});
  return event;
}

void write_cast(const EncodedEvent& encoded, const TickSnapshot& snapshot, const Interest& interest,
                bool must_arrive, EventOutput out) {
  const bool in_full = interest.owns(encoded.subject) || interest.is_spectator();
  const bool sees_target = interest.is_spectator() || interest.sees(encoded.other, snapshot);
  if (!in_full && sees_target) {
    write(snapshot.events().bytes_of(encoded), must_arrive, out);
    return;
  }
  const auto& started = std::get<CastStarted>(*encoded.event);
  write(redacted(in_full ? started : abridged(started), [&](EntityId) { return sees_target; }),
        must_arrive, out);
}

/// It also names those who were in sight until this tick, such as a killer whom only its victim
/// saw.
bool knows(Slot slot, const TickSnapshot& snapshot, const Interest& interest) {
  return interest.sees_or_saw(slot, snapshot) || interest.is_spectator();
}

/// Says whether the client is told of it.
[[gnu::noinline]] bool write_redacted(const EncodedEvent& encoded, const TickSnapshot& snapshot,
                                      const Interest& interest, bool must_arrive, EventOutput out) {
  if (!snapshot.world().game().show_unseen_hits && !knows(encoded.subject, snapshot, interest))
    return false;
  const auto known = [&](EntityId id) {
    const Slot slot = snapshot.entities().slot_of(id);
    return knows(slot, snapshot, interest) ||
           (slot != no_slot && interest.owns(encoded.subject) &&
            snapshot.entities().own_sight(encoded.subject, slot) == Sight::clear);
  };
  write(redacted(*encoded.event, known), must_arrive, out);
  return true;
}

bool write_hit_or_death(const EncodedEvent& encoded, const TickSnapshot& snapshot,
                        const Interest& interest, bool must_arrive, EventOutput out) {
  if (encoded.kind == EventKind::death || !knows(encoded.subject, snapshot, interest) ||
      !knows(encoded.other, snapshot, interest))
    return write_redacted(encoded, snapshot, interest, must_arrive, out);
  write(snapshot.events().bytes_of(encoded), must_arrive, out);
  return true;
}

auto colliders_of(const Contact& contact) {
  return std::tuple(contact.own.entity, contact.own.index, contact.other.entity,
                    contact.other.index);
}

}  // namespace

void EventFilter::append_all(const TickSnapshot& snapshot, const Interest& interest,
                             std::size_t bytes, wire::Writer& out, wire::Writer& kept) {
  using enum Audience;
  const EventIndex& events = snapshot.events();
  EventList& listed = EventList::scratch();
  std::uint32_t hits = 0;
  const Audience widest = interest.is_spectator() ? nobody : onlookers_if_room;
  for (const Slot slot : events.with_any(interest.seen())) {
    hits += events.hits_on(slot);
    if (interest.owns(slot)) {
      listed.add_filed(events.about(slot, nobody));
    } else if (listed.size() * least_event_bytes < bytes) {
      listed.add_filed(events.about(slot, widest));
    } else if (!events.for_onlookers().empty()) {
      listed.add_filed(events.about(slot, onlookers));
    }
  }
  if (listed.size() > 0)
    hits -= append_listed(listed.sorted(events.size()), snapshot, interest, bytes, {&out, kept});
  if (!overlaps_.empty()) show_and_hide_contacts(snapshot, interest, {&out, kept});
  if (!events.for_everyone().empty()) write(events.for_everyone(), true, {&out, kept});
  out.put(v1::Update::kHitsLeftOutFieldNumber, hits);
}

void EventFilter::append_kept(const TickSnapshot& snapshot, const Interest& interest,
                              wire::Writer& kept) {
  const EventIndex& events = snapshot.events();
  EventList& listed = EventList::scratch();
  for (const Interest::Observer& observer : interest.observers()) {
    if (observer.slot != no_slot) listed.add_filed(events.about(observer.slot, Audience::nobody));
  }
  for (const std::uint32_t place : events.for_onlookers()) {
    const EncodedEvent& encoded = events[place];
    const auto* died = std::get_if<Died>(encoded.event);
    const auto in_sight = [&](EntityId id) {
      return interest.sees(snapshot.entities().slot_of(id), snapshot);
    };
    if (interest.sees(encoded.subject, snapshot) || interest.sees(encoded.other, snapshot) ||
        (died != nullptr && std::ranges::any_of(died->assists, in_sight)))
      listed.add(place);
  }
  append_listed(listed.sorted(events.size()), snapshot, interest, 0, {nullptr, kept});
  if (!events.for_everyone().empty()) kept.append(events.for_everyone());
}

std::uint32_t EventFilter::append_listed(EventIndex::List listed, const TickSnapshot& snapshot,
                                         const Interest& interest, std::size_t bytes,
                                         EventOutput out) {
  const EventIndex& events = snapshot.events();
  for (const std::uint32_t place : listed) prefetch_line(&events[place]);
  for (const std::uint32_t place : listed) prefetch_line(events.bytes_of(events[place]).data());
  std::uint32_t hits = 0;
  std::size_t spent = 0;
  for (const std::uint32_t place : listed) {
    const EncodedEvent& encoded = events[place];
    const bool must_arrive = encoded.audience == Audience::onlookers ||
                             interest.owns(encoded.subject) || interest.owns(encoded.other);
    if (!must_arrive && spent >= bytes) continue;
    bool told = true;
    if (encoded.for_other()) {
      told = write_hit_or_death(encoded, snapshot, interest, must_arrive, out);
      if (out.all != nullptr && encoded.kind == EventKind::hit)
        hits += interest.sees(encoded.subject, snapshot) ? 1U : 0U;
    } else if (!interest.sees(encoded.subject, snapshot)) {
      told = false;
    } else if (encoded.kind == EventKind::cast) {
      write_cast(encoded, snapshot, interest, must_arrive, out);
    } else if (encoded.kind != EventKind::contact || interest.is_spectator() ||
               note(std::get<Contact>(*encoded.event), interest.sees(encoded.other, snapshot))) {
      write(events.bytes_of(encoded), must_arrive, out);
    }
    spent += told && !must_arrive ? encoded.size : 0;
  }
  return hits;
}

bool EventFilter::note(const Contact& contact, bool in_sight) {
  const auto place = std::ranges::lower_bound(
      overlaps_, colliders_of(contact), {},
      [](const Overlap& overlap) { return colliders_of(overlap.contact); });
  if (contact.entered) return overlaps_.insert(place, {contact, in_sight})->shown;
  // It may have begun under an earlier server.
  if (place == overlaps_.end() || colliders_of(place->contact) != colliders_of(contact))
    return in_sight;
  const bool shown = place->shown;
  overlaps_.erase(place);
  return shown;
}

void EventFilter::show_and_hide_contacts(const TickSnapshot& snapshot, const Interest& interest,
                                         EventOutput out) {
  const Publication& entities = snapshot.entities();
  std::erase_if(overlaps_, [&](const Overlap& overlap) {
    return !interest.owns(entities.slot_of(overlap.contact.own.entity));
  });
  for (auto& [contact, shown] : overlaps_) {
    if (shown == interest.sees(entities.slot_of(contact.other.entity), snapshot)) continue;
    shown = !shown;
    write(Contact{contact.own, contact.other, shown}, true, out);
  }
}

}  // namespace riposte
