#include "replication/interest.hpp"

#include <algorithm>

#include "base/prefetch.hpp"

namespace riposte {

void Interest::remove_observer(EntityId entity) {
  std::erase_if(observers_, [&](const Observer& observer) { return observer.id == entity; });
}

void Interest::follow(const TickSnapshot& snapshot) {
  for (Observer& observer : observers_) observer.slot = snapshot.entities().slot_of(observer.id);
}

std::span<const SlotSighting> Interest::sightings(const TickSnapshot& snapshot) {
  static thread_local std::vector<SlotSighting> own;
  static thread_local std::vector<SlotSighting> all;
  const Publication& entities = snapshot.entities();
  const auto look_from = [&](Observer& observer) -> std::span<const SlotSighting> {
    if (observer.slot == no_slot) return {};
    if (entities.shares_vision(observer.slot)) return entities.look(observer.slot, {}, own);
    const Position at = entities.poses()[observer.slot].at;
    return entities.look(observer.slot, observer.neighbours.near(at, snapshot.anchors(), entities),
                         own);
  };
  if (observers_.size() == 1) return look_from(observers_.front());

  all.clear();
  if (is_spectator()) {
    for (const Slot slot : entities.slots()) all.push_back({slot, Sight::clear});
    return all;
  }
  for (Observer& observer : observers_)
    std::ranges::copy(look_from(observer), std::back_inserter(all));
  // The clearest sighting of each comes first, and stays.
  std::ranges::sort(all, {}, [&](SlotSighting sighting) {
    return std::pair(entities.ids()[sighting.slot], sighting.sight != Sight::clear);
  });
  all.erase(std::ranges::unique(all, {}, &SlotSighting::slot).begin(), all.end());
  return all;
}

void Interest::look(const TickSnapshot& snapshot) {
  static thread_local std::vector<Seen> before;
  static thread_local std::vector<std::uint32_t> waited;  // By slot, for those that were seen.
  const std::span<const SlotSighting> found = sightings(snapshot);
  const std::size_t slots = snapshot.entities().ids().size();
  waited.resize(std::max(waited.size(), slots));
  seen_bits_.resize((slots / 64) + 1);
  before.assign(seen_.begin(), seen_.end());
  const auto bit_of = [](Slot slot) { return std::uint64_t{1} << (slot % 64); };
  const bool any_replaced = snapshot.last_arrival() > looked_;
  for (const Seen old : before) {
    waited[old.slot] = old.waited;
    if (any_replaced && snapshot.stamps(old.slot).entity > looked_)
      seen_bits_[old.slot / 64] &= ~bit_of(old.slot);
  }

  seen_.resize(found.size());
  auto next = seen_.begin();
  for (const auto [slot, sight] : found) {
    const auto again = static_cast<std::uint32_t>(seen_bits_[slot / 64] >> (slot % 64) & 1U);
    *next = {slot, waited[slot] * again};
    next += again | static_cast<std::uint32_t>(sight == Sight::clear);
  }
  seen_.erase(next, seen_.end());

  for (const Seen old : before) seen_bits_[old.slot / 64] = 0;
  for (const Seen now : seen_) seen_bits_[now.slot / 64] |= bit_of(now.slot);
  lost_.clear();
  for (const Seen old : before) {
    if (!was_seen(old.slot)) lost_.push_back(old.slot);
  }
  looked_before_ = std::exchange(looked_, snapshot.number());
}

bool Interest::would_see(Slot slot, const TickSnapshot& snapshot) const {
  return is_spectator() || std::ranges::any_of(observers_, [&](const Observer& observer) {
           if (observer.slot == no_slot) return false;
           const Sight sight = snapshot.entities().sight(observer.slot, slot);
           return sight == Sight::clear || (sight == Sight::fringe && was_seen(slot) &&
                                            snapshot.stamps(slot).entity <= looked_);
         });
}

bool Interest::sees_or_saw(Slot slot, const TickSnapshot& snapshot) const {
  if (slot == no_slot) return false;
  const SnapshotNumber arrived = snapshot.stamps(slot).entity;
  if (looked_ != snapshot.number())
    return (was_seen(slot) && arrived <= looked_) || would_see(slot, snapshot);
  return was_seen(slot) || (arrived <= looked_before_ && std::ranges::count(lost_, slot) > 0);
}

void Interest::list_hazards(const TickSnapshot& snapshot,
                            std::vector<const HazardView*>& hazards) const {
  const Publication& entities = snapshot.entities();
  hazards.clear();
  for (const HazardView& hazard : entities.hazards()) {
    const auto sees_it = [&](const Observer& observer) {
      return observer.slot != no_slot && entities.in_sight(observer.slot, hazard);
    };
    if (!is_spectator() && std::ranges::none_of(observers_, sees_it)) continue;
    const Slot tracked = entities.slot_of(entities.tracked_by(hazard));
    if (tracked == no_slot || sees(tracked, snapshot)) hazards.push_back(&hazard);
  }
}

void Interest::prefetch_lists() const {
  prefetch(seen_);
  if (seen_bits_.size() <= 32) prefetch(seen_bits_);
  for (const Observer& observer : observers_) prefetch(observer.neighbours.listed());
}

}  // namespace riposte
