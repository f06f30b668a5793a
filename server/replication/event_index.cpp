#include "replication/event_index.hpp"

#include <utility>

#include "base/match.hpp"
#include "wire/events.hpp"

namespace riposte {
namespace {

struct Addressing {
  EntityId subject{};  ///< None if no client is to hear of it.
  Audience audience = Audience::nobody;
  EncodedEvent::Kind kind{};
  EntityId other{};
};

Addressing addressing_of(const Event& event) {
  using enum Audience;
  using enum EncodedEvent::Kind;
  return match(
      event,
      [](const CastStarted& e) {
        return Addressing{e.cast.caster, onlookers_if_room, cast, e.target};
      },
      [](const CastRefused& e) { return Addressing{e.cast.caster}; },
      [](const CastInterrupted& e) { return Addressing{e.cast.caster, onlookers_if_room}; },
      [](const Hit& e) { return Addressing{e.victim, onlookers_if_room, hit, e.cast.caster}; },
      [](const Died& e) { return Addressing{e.entity, onlookers, death, e.killer}; },
      [](const Respawned& e) { return Addressing{e.entity, onlookers}; },
      [](const Contact& e) {
        return Addressing{e.own.entity, nobody, e.other.entity == EntityId::none ? plain : contact,
                          e.other.entity};
      },
      [](const HitJudged& e) { return Addressing{e.cast.caster}; },
      [](const Flagged& e) {
        return Addressing{e.alarm == Alarm::warn ? e.entity : EntityId::none};
      },
      [](const StatusChanged& e) { return Addressing{e.entity}; },
      [](const PathPlanned& e) { return Addressing{e.entity}; },
      [](const LimitReached& e) { return Addressing{e.cast.caster}; },
      [](const auto&) { return Addressing{}; });
}

}  // namespace

void EventIndex::fill(const Events& events, const Publication& entities) {
  for_everyone_.clear();
  if (events.empty() && encoded_.empty() && lists_.size() == entities.ids().size()) return;
  // One huge tick must not leave its room that large for good.
  if (encoded_.size() > 200'000 && events.size() < encoded_.size() / 16) *this = {};
  encoded_.clear();
  bytes_.clear();
  for (const Event& event : events) {
    const auto [subject, audience, kind, other] = addressing_of(event);
    if (std::holds_alternative<MatchEnded>(event)) wire::append_event(for_everyone_, event);
    if (subject == EntityId::none) continue;
    const std::size_t begin = bytes_.size();
    if (kind == EncodedEvent::Kind::cast) {
      wire::append_event(bytes_, abridged(std::get<CastStarted>(event)));
    } else {
      wire::append_event(bytes_, event);
    }
    const Slot slot = entities.slot_of(subject);
    encoded_.push_back({&event, slot, other == EntityId::none ? slot : entities.slot_of(other),
                        begin, static_cast<std::uint32_t>(bytes_.size() - begin), audience, kind});
  }
  file_all(entities);
}

/// A counting sort.
void EventIndex::file_all(const Publication& entities) {
  const std::size_t slots = entities.ids().size();
  const auto for_each_place = [&](const EncodedEvent& encoded, const auto& file) {
    const auto file_under = [&](Slot slot, Audience audience) {
      if (slot != no_slot)
        file(slot, lists_[slot].bounds.at(static_cast<std::size_t>(audience) + 1));
    };
    file_under(encoded.subject, encoded.audience);
    if (encoded.audience != Audience::nobody && encoded.other != encoded.subject)
      file_under(encoded.other, encoded.for_other() ? encoded.audience : Audience::nobody);
    if (encoded.kind != EncodedEvent::Kind::death) return;
    for (const EntityId assist : std::get<Died>(*encoded.event).assists)
      file_under(entities.slot_of(assist), encoded.audience);
  };

  lists_.assign(slots, {});
  any_.assign(slots, 0);
  for_onlookers_.clear();
  for (std::uint32_t place = 0; const EncodedEvent& encoded : encoded_) {
    if (encoded.audience == Audience::onlookers) for_onlookers_.push_back(place);
    if (encoded.kind == EncodedEvent::Kind::hit && encoded.subject != no_slot)
      ++lists_[encoded.subject].hits;
    for_each_place(encoded, [&](Slot slot, std::uint32_t& count) {
      ++count;
      any_[slot] = 1;
    });
    ++place;
  }
  // Each list's end is now where it begins, and rises as it is filled.
  std::uint32_t total = 0;
  for (Lists& lists : lists_) {
    for (std::uint32_t& bound : lists.bounds) total += std::exchange(bound, total);
  }
  filed_.resize(total + readable);
  for (std::uint32_t place = 0; const EncodedEvent& encoded : encoded_) {
    for_each_place(encoded, [&](Slot /*slot*/, std::uint32_t& end) { filed_[end++] = place; });
    ++place;
  }
}

std::span<const Slot> EventIndex::with_any(std::span<const Slot> slots) const {
  if (encoded_.empty()) return {};
  static thread_local std::vector<Slot> memory;
  if (memory.size() < slots.size()) memory.resize(slots.size());
  const std::span<Slot> kept = memory;
  const std::span<const std::uint8_t> any = any_;
  std::size_t count = 0;
  for (const Slot slot : slots) {
    kept[count] = slot;
    count += any[slot];
  }
  return kept.first(count);
}

CastStarted abridged(CastStarted started) {
  started.claimed.reset();
  started.used = {};
  return started;
}

}  // namespace riposte
