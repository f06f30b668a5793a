#include "state/entity_table.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace riposte {

EntityTable::EntityTable(std::vector<Entity> slots, std::vector<Slot> vacant, EntityId last_id)
    : slots_(std::move(slots)),
      vacant_(std::move(vacant)),
      last_id_(static_cast<std::uint64_t>(last_id)) {
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    slots_[slot].slot = slot;
    if (slots_[slot].id != EntityId::none) by_id_.push_back({slots_[slot].id, slot});
  }
  std::ranges::sort(by_id_, {}, &Listing::id);
  tidy();
}

Entity& EntityTable::take_slot() {
  if (vacant_.empty()) {
    vacant_.push_back(static_cast<Slot>(slots_.size()));
    slots_.emplace_back();
  }
  const Slot slot = vacant_.back();
  vacant_.pop_back();
  slots_[slot] = {.id = EntityId{++last_id_}, .slot = slot};
  guesses_.note(by_id_.emplace_back(Listing{slots_[slot].id, slot}));
  return slots_[slot];
}

void EntityTable::vacate(Entity& entity) {
  removed_.push_back(entity.slot);
  entity = {.slot = entity.slot};
}

void EntityTable::tidy() {
  if (guesses_.slots.size() < 2 * by_id_.size()) {
    guesses_.slots.resize(std::bit_ceil(2 * by_id_.size()));
    for (const Listing listing : by_id_) guesses_.note(listing);
  }
  if (removed_.empty()) return;
  std::erase_if(by_id_, [&](Listing listing) { return slots_[listing.slot].id != listing.id; });
  vacant_.insert(vacant_.end(), removed_.begin(), removed_.end());
  removed_.clear();
}

const Entity* EntityTable::search(EntityId id) const {
  const auto listing = std::ranges::lower_bound(by_id_, id, {}, &Listing::id);
  if (listing == by_id_.end() || id == EntityId::none) return nullptr;
  const Entity& entity = slots_[listing->slot];
  return entity.id == id ? &entity : nullptr;
}

}  // namespace riposte
