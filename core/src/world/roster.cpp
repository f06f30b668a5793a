#include "world/roster.hpp"

#include <algorithm>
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
  by_id_.push_back({slots_[slot].id, slot});
  return slots_[slot];
}

void Roster::remove(Entity& entity) {
  removed_.push_back(slot_of(entity));
  entity = {};
}

void Roster::tidy() {
  if (removed_.empty()) return;
  std::erase_if(by_id_, [&](Listing listing) { return slots_[listing.slot].id != listing.id; });
  vacant_.insert(vacant_.end(), removed_.begin(), removed_.end());
  removed_.clear();
}

const Entity* Roster::find(EntityId id) const {
  const auto listing = std::ranges::lower_bound(by_id_, id, {}, &Listing::id);
  if (listing == by_id_.end() || id == EntityId::none) return nullptr;
  const Entity& entity = slots_[listing->slot];
  return entity.id == id ? &entity : nullptr;
}

Entity* Roster::find(EntityId id) {
  const Entity* entity = std::as_const(*this).find(id);
  return entity == nullptr ? nullptr : &slots_[slot_of(*entity)];
}

}  // namespace riposte
