#include "replication/event_filter.hpp"

#include <algorithm>

#include "base/match.hpp"
#include "base/prefetch.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/events.hpp"
#include "wire/framing.hpp"

namespace riposte {
namespace {

using EventKind = EncodedEvent::Kind;

/// Memory that is reused from one client to the next.
std::vector<const EncodedEvent*>& listed_events() {
  static thread_local std::vector<const EncodedEvent*> listed;
  listed.clear();
  return listed;
}

void write(std::string_view event, bool must_arrive, EventOutput out) {
  if (out.all != nullptr) *out.all += event;
  if (must_arrive) out.kept += event;
}

void write(const Event& event, bool must_arrive, EventOutput out) {
  static thread_local std::string bytes;
  bytes.clear();
  wire::append_event(bytes, event);
  write(bytes, must_arrive, out);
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
        if (hide(started.target)) started.aim = {};  // That is where the unit stands.
      },
      [&](Hit& hit) {
        if (hide(hit.victim)) hit.health = {};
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
                EventOutput out) {
  const bool own_cast = interest.owns(encoded.subject);
  const bool must_arrive = own_cast || interest.owns(encoded.other);
  const bool in_full = own_cast || interest.is_spectator();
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
void write_hit_or_death(const EncodedEvent& encoded, const TickSnapshot& snapshot,
                        const Interest& interest, EventOutput out) {
  const auto known = [&](Slot slot) {
    return interest.sees_or_saw(slot, snapshot) || interest.is_spectator();
  };
  const bool is_death = encoded.kind == EventKind::death;
  const bool knows_victim = known(encoded.subject);
  if (!knows_victim && !snapshot.world().game().show_unseen_hits) return;
  const bool must_arrive =
      is_death || interest.owns(encoded.subject) || interest.owns(encoded.other);
  if (!is_death && knows_victim && known(encoded.other)) {
    write(snapshot.events().bytes_of(encoded), must_arrive, out);
    return;
  }
  write(
      redacted(*encoded.event, [&](EntityId id) { return known(snapshot.entities().slot_of(id)); }),
      must_arrive, out);
}

auto colliders_of(const Contact& contact) {
  return std::tuple(contact.own.entity, contact.own.index, contact.other.entity,
                    contact.other.index);
}

}  // namespace

void EventFilter::append_all(const TickSnapshot& snapshot, const Interest& interest,
                             std::size_t bytes, std::string& out, std::string& kept) {
  using enum Audience;
  const EventIndex& events = snapshot.events();
  std::vector<const EncodedEvent*>& listed = listed_events();
  std::uint32_t hits = 0;
  std::size_t spent = 0;
  const Audience widest = interest.is_spectator() ? nobody : onlookers_if_room;
  for (const auto [slot, waited] : interest.seen()) {
    if (!events.has_any(slot)) continue;
    hits += events.hits_on(slot);
    const bool own = interest.owns(slot);
    const Audience wanted = spent < bytes ? widest : onlookers;
    for (const EncodedEvent* encoded : events.about(slot, own ? nobody : wanted)) {
      const bool optional = !own && encoded->audience != onlookers;
      if (optional && spent >= bytes) break;
      // One that names two is met twice, and is paid for once.
      if (optional && encoded->subject != slot && interest.sees(encoded->subject, snapshot))
        continue;
      spent += optional ? encoded->size : 0;
      listed.push_back(encoded);
    }
  }
  hits -= append_listed(listed, snapshot, interest, {&out, kept});
  show_and_hide_contacts(snapshot, interest, {&out, kept});
  wire::append_number(out, v1::Update::kHitsLeftOutFieldNumber, hits);
}

void EventFilter::append_kept(const TickSnapshot& snapshot, const Interest& interest,
                              std::string& kept) {
  const EventIndex& events = snapshot.events();
  std::vector<const EncodedEvent*>& listed = listed_events();
  for (const Interest::Observer& observer : interest.observers()) {
    if (observer.slot == no_slot) continue;
    const EventIndex::List own = events.about(observer.slot, Audience::nobody);
    listed.insert(listed.end(), own.begin(), own.end());
  }
  for (const EncodedEvent* encoded : events.for_onlookers()) {
    const auto* died = std::get_if<Died>(encoded->event);
    const auto in_sight = [&](EntityId id) {
      return interest.sees(snapshot.entities().slot_of(id), snapshot);
    };
    if (interest.sees(encoded->subject, snapshot) || interest.sees(encoded->other, snapshot) ||
        (died != nullptr && std::ranges::any_of(died->assists, in_sight)))
      listed.push_back(encoded);
  }
  append_listed(listed, snapshot, interest, {nullptr, kept});
}

std::uint32_t EventFilter::append_listed(std::vector<const EncodedEvent*>& listed,
                                         const TickSnapshot& snapshot, const Interest& interest,
                                         EventOutput out) {
  const EventIndex& events = snapshot.events();
  if (!std::ranges::is_sorted(listed)) std::ranges::sort(listed);
  listed.erase(std::ranges::unique(listed).begin(), listed.end());
  for (const EncodedEvent* encoded : listed) prefetch_line(encoded);
  for (const EncodedEvent* encoded : listed) prefetch_line(events.bytes_of(*encoded).data());
  std::uint32_t hits = 0;
  for (const EncodedEvent* encoded : listed) {
    if (encoded->for_other()) {
      if (out.all != nullptr && encoded->kind == EventKind::hit)
        hits += interest.sees(encoded->subject, snapshot) ? 1U : 0U;
      write_hit_or_death(*encoded, snapshot, interest, out);
    } else if (!interest.sees(encoded->subject, snapshot)) {
      continue;
    } else if (encoded->kind == EventKind::cast) {
      write_cast(*encoded, snapshot, interest, out);
    } else if (encoded->kind != EventKind::contact || interest.is_spectator() ||
               note(std::get<Contact>(*encoded->event), interest.sees(encoded->other, snapshot))) {
      write(events.bytes_of(*encoded),
            encoded->audience == Audience::onlookers || interest.owns(encoded->subject), out);
    }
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

void append_message(std::string& out, std::string_view data) {
  v1::Event message;
  message.set_message(std::string(data));
  wire::append_message(out, v1::Update::kEventsFieldNumber, message);
}

}  // namespace riposte
