#include "replication/replicator.hpp"

#include <algorithm>

#include "replication/hazard_delta.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/events.hpp"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"
#include "wire/kit.hpp"

namespace riposte {
namespace {

/// Hazards can have whatever this leaves for each entity in sight.
constexpr std::size_t usual_entity_bytes = 16;

/// Memory that is reused from one client's update to the next.
struct Scratch {
  Sight sight;
  std::vector<Seen> seen_before;
  Kit kit;
  v1::Kit kit_message;
  std::vector<const EncodedEvent*> encoded_events;
  std::string unsent;
  Baseline state;
  wire::SnapshotWriter snapshot;
};

Scratch& scratch() {
  static thread_local Scratch memory;
  return memory;
}

/// A binary search with no branch to mispredict.
bool holds(std::span<const Seen> seen, EntityId id) {
  if (seen.empty()) return false;
  // One who sees everybody often has an unbroken run of ids.
  if (const std::uint64_t guess = wire::number(id) - wire::number(seen.front().id);
      guess < seen.size() && seen[guess].id == id)
    return true;
  std::size_t first = 0;
  for (std::size_t size = seen.size(); size > 1; size -= size / 2)
    first += seen[first + (size / 2)].id <= id ? size / 2 : 0;
  return seen[first].id == id;
}

}  // namespace

bool Replicator::sees(EntityId id) const { return holds(seen_, id); }

const Sight& Replicator::look(const TickSnapshot& tick_snapshot) {
  const Sight& sight = tick_snapshot.sight_of(self_, scratch().sight);
  std::vector<Seen>& seen_before = scratch().seen_before;
  seen_before.assign(seen_.begin(), seen_.end());
  seen_.resize(sight.entities.size());
  auto next = seen_.begin();
  auto before = seen_before.begin();
  for (const auto [id, fringe] : sight.entities) {
    while (before != seen_before.end() && before->id < id) ++before;
    const bool again = before != seen_before.end() && before->id == id;
    *next = {id, tick_snapshot.place_of(id), again ? before++->waited : 0};
    next += again || !fringe ? 1 : 0;
  }
  seen_.erase(next, seen_.end());
  return sight;
}

std::uint32_t Replicator::list_events(const TickSnapshot& tick_snapshot, std::size_t bytes,
                                      std::vector<const EncodedEvent*>& encoded_events) const {
  using enum Audience;
  encoded_events.clear();
  std::uint32_t hits = 0;
  std::size_t spent = 0;
  const Audience widest = self_ == EntityId::none ? nobody : onlookers_if_room;
  for (const auto [id, place, waited] : seen_) {
    if (!tick_snapshot.has_events(place)) continue;
    hits += tick_snapshot.hits_on(place);
    const Audience wanted = spent < bytes ? widest : onlookers;
    for (const EncodedEvent* encoded :
         tick_snapshot.events_about(place, onlookers, id == self_ ? nobody : wanted)) {
      // One that names two is met twice, and is paid for once.
      const bool optional = id != self_ && encoded->audience != onlookers;
      if (optional && spent >= bytes) break;
      if (optional && encoded->subject != id && sees(encoded->subject)) continue;
      spent += optional ? tick_snapshot.bytes_of(*encoded).size() : 0;
      encoded_events.push_back(encoded);
    }
  }
  return hits;
}

void Replicator::append_events(const TickSnapshot& tick_snapshot, std::size_t bytes,
                               std::string& out, std::string& kept) const {
  const std::uint32_t hits = list_events(tick_snapshot, bytes, scratch().encoded_events);
  wire::append_number(
      out, v1::Update::kHitsLeftOutFieldNumber,
      hits - append_encoded_events(tick_snapshot, scratch().encoded_events, out, kept));
}

void Replicator::keep_events(const TickSnapshot& tick_snapshot, std::string& kept) const {
  std::vector<const EncodedEvent*>& encoded_events = scratch().encoded_events;
  encoded_events.clear();
  if (tick_snapshot.find(self_) != nullptr) {
    const auto own = tick_snapshot.events_about(tick_snapshot.place_of(self_), Audience::onlookers,
                                                Audience::nobody);
    encoded_events.assign(own.begin(), own.end());
  }
  const auto in_sight = [this](EntityId id) { return sees(id); };
  for (const EncodedEvent* encoded : tick_snapshot.events_for_onlookers()) {
    if (sees(encoded->subject) || sees(encoded->other) ||
        std::ranges::any_of(encoded->more, in_sight))
      encoded_events.push_back(encoded);
  }
  scratch().seen_before.clear();
  scratch().unsent.clear();
  append_encoded_events(tick_snapshot, encoded_events, scratch().unsent, kept);
}

std::uint32_t Replicator::append_encoded_events(const TickSnapshot& tick_snapshot,
                                                std::vector<const EncodedEvent*>& encoded_events,
                                                std::string& out, std::string& kept) const {
  std::ranges::sort(encoded_events);
  encoded_events.erase(std::ranges::unique(encoded_events).begin(), encoded_events.end());
  const bool spectator = self_ == EntityId::none;
  std::uint32_t hits = 0;
  for (const EncodedEvent* encoded : encoded_events) prefetch(encoded);
  for (const EncodedEvent* encoded : encoded_events)
    prefetch(std::to_address(tick_snapshot.bytes_of(*encoded).begin()));
  for (const EncodedEvent* encoded : encoded_events) {
    const bool own = !spectator && (encoded->subject == self_ || encoded->other == self_);
    const bool must = own || encoded->audience == Audience::onlookers;
    const bool sees_subject = encoded->subject == self_ || sees(encoded->subject);
    if (!sees_subject && !encoded->for_other) continue;
    hits += sees_subject && encoded->is_hit ? 1U : 0U;
    // A contact's exit can name one that has only just left the view.
    const auto known = [&](EntityId id) {
      return spectator || id == EntityId::none || id == self_ || sees(id) ||
             (std::holds_alternative<Contact>(*encoded->event) && holds(scratch().seen_before, id));
    };
    const std::size_t start = out.size();
    if (encoded->abridged && (spectator || encoded->subject == self_)) {
      wire::append_event(out, as_known(*encoded->event, known));
    } else if (sees_subject && known(encoded->other) && std::ranges::all_of(encoded->more, known)) {
      out += tick_snapshot.bytes_of(*encoded);
    } else {
      wire::append_event(out, as_known(abridged(*encoded->event), known));
    }
    if (must) kept.append(out, start);
  }
  return hits;
}

void Replicator::append_kit(const TickSnapshot& tick_snapshot, std::string& out) {
  tick_snapshot.world().read_kit(self_, scratch().kit);
  if (scratch().kit != kit_) {
    kit_ = scratch().kit;
    ++kit_version_;
  }
  if (kit_version_ == sent_.baseline().kit_version) return;
  scratch().kit_message.Clear();
  wire::encode(kit_, scratch().kit_message);
  wire::append_message(out, v1::Update::kKitFieldNumber, scratch().kit_message);
}

void Replicator::append_changes(const TickSnapshot& tick_snapshot, const Sight& sight,
                                std::uint64_t parcel, std::size_t bytes, std::string& out) {
  const Baseline& baseline = sent_.baseline();
  Baseline& next = scratch().state;
  next.serial = sent_.latest().serial + 1;
  wire::append_number(out, v1::Update::kSerialFieldNumber, next.serial);
  wire::append_number(out, v1::Update::kTickFieldNumber,
                      wire::number(tick_snapshot.world().tick()));
  append_kit(tick_snapshot, out);
  if (baseline.walls_version != tick_snapshot.walls_version()) out += tick_snapshot.walls();
  next.kit_version = kit_version_;
  next.walls_version = tick_snapshot.walls_version();
  next.parcel = parcel;

  wire::SnapshotWriter& snapshot = scratch().snapshot;
  const EntityView* self = tick_snapshot.find(self_);
  const std::size_t left = bytes - std::min(out.size(), bytes);
  const std::size_t for_hazards =
      std::max(left / 3, left - std::min(usual_entity_bytes * (seen_.size() + 4), left));
  write_hazard_delta(
      sight.hazards, self != nullptr ? self->pose.at : Position{},
      [this](EntityId id) { return sees(id); }, baseline, for_hazards, snapshot.fields(), next);
  write_entity_delta(tick_snapshot, self, seen_, sent_,
                     left - std::min(snapshot.fields().size(), for_hazards), snapshot,
                     next.entities);
  snapshot.finish(baseline.serial, out);
  sent_.add(next);
}

}  // namespace riposte
