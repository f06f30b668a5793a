#include "world/roster.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace riposte {

Entity& Roster::add() {
  if (vacant_.empty()) {
    vacant_.push_back(static_cast<Slot>(slots_.size()));
    slots_.emplace_back();
  }
  const Slot slot = vacant_.back();
  vacant_.pop_back();
  slots_[slot].id = EntityId{++last_id_};
  guesses_.note(by_id_.emplace_back(Listing{slots_[slot].id, slot}));
  return slots_[slot];
}

void Roster::remove(Entity& entity) {
  removed_.push_back(slot_of(entity));
  entity = {};
}

void Roster::tidy() {
  if (guesses_.slots.size() < 2 * by_id_.size()) {
    guesses_.slots.resize(std::bit_ceil(2 * by_id_.size()));
    for (const Listing listing : by_id_) guesses_.note(listing);
  }
  if (removed_.empty()) return;
  std::erase_if(by_id_, [&](Listing listing) { return slots_[listing.slot].id != listing.id; });
  vacant_.insert(vacant_.end(), removed_.begin(), removed_.end());
  removed_.clear();
}

bool Roster::is_sound() const {
  std::vector<bool> listed(slots_.size());
  const auto list = [&](Slot slot, EntityId id) {
    if (slot >= slots_.size() || listed[slot] || slots_[slot].id != id) return false;
    listed[slot] = true;
    return true;
  };
  EntityId last = EntityId::none;
  for (const auto [id, slot] : by_id_) {
    if (id <= std::exchange(last, id) || !list(slot, id)) return false;
  }
  return removed_.empty() && last <= EntityId{last_id_} &&
         by_id_.size() + vacant_.size() == slots_.size() &&
         std::ranges::all_of(vacant_, [&](Slot slot) { return list(slot, EntityId::none); });
}

const Entity* Roster::search(EntityId id) const {
  const auto listing = std::ranges::lower_bound(by_id_, id, {}, &Listing::id);
  if (listing == by_id_.end() || id == EntityId::none) return nullptr;
  const Entity& entity = slots_[listing->slot];
  return entity.id == id ? &entity : nullptr;
}

}  // namespace riposte
