// Gives each entity an id and a slot, and finds it by either.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/working_set.hpp"
#include "state/entity.hpp"

namespace riposte {

class EntityTable {
 public:
  struct Listing {
    EntityId id;
    Slot slot;
  };

  EntityTable() = default;
  /// As it stood between two steps.
  EntityTable(std::vector<Entity> slots, std::vector<Slot> vacant, EntityId last_id);

  /// Frees the slots of the removed. It comes after a tick's additions, so that no slot holds two
  /// entities on consecutive ticks, and contacts cannot take one for the other.
  void tidy();
  void skip_ids_to(std::uint64_t last) { last_id_ = std::max(last_id_, last); }

  [[nodiscard]] const Entity* find(EntityId id) const {
    const Slot guess = likely_slot(id);
    return guess < slots_.size() && slots_[guess].id == id && id != EntityId::none ? &slots_[guess]
                                                                                   : search(id);
  }
  [[nodiscard]] Entity* find(EntityId id) {
    const Entity* entity = std::as_const(*this).find(id);
    return entity == nullptr ? nullptr : &slots_[entity->slot];
  }
  /// Right for most ids, and known without reading the entity. It is 0 in an empty table.
  [[nodiscard]] Slot likely_slot(EntityId id) const { return guesses_.of(id); }
  /// Starts to load what that reads.
  void prefetch_slot(EntityId id) const { prefetch_line(&guesses_.of(id)); }

  Entity& operator[](Slot slot) { return slots_[slot]; }
  const Entity& operator[](Slot slot) const { return slots_[slot]; }
  /// Vacant ones too.
  [[nodiscard]] std::span<const Entity> slots() const { return slots_; }
  [[nodiscard]] std::span<const Listing> by_id() const { return by_id_; }
  [[nodiscard]] std::size_t size() const { return by_id_.size() - removed_.size(); }
  /// The last is taken first.
  [[nodiscard]] const std::vector<Slot>& vacant_slots() const { return vacant_; }
  [[nodiscard]] EntityId last_id() const { return EntityId{last_id_}; }

 protected:
  /// A blank entity with a fresh id.
  Entity& take_slot();
  void vacate(Entity& entity);
  void list_table(WorkingSet& set) const { set.add_all(guesses_.slots, slots_); }

 private:
  /// A cache from an id's lowest bits to its likely slot. It spares most searches, and is no part
  /// of the state.
  struct Guesses {
    [[nodiscard]] const Slot& of(EntityId id) const {
      return slots[static_cast<std::uint64_t>(id) & (slots.size() - 1)];
    }
    void note(Listing listing) {
      slots[static_cast<std::uint64_t>(listing.id) & (slots.size() - 1)] = listing.slot;
    }

    std::vector<Slot> slots{0};
  };

  [[nodiscard]] const Entity* search(EntityId id) const;

  Guesses guesses_;
  std::vector<Entity> slots_;
  std::vector<Listing> by_id_;
  std::vector<Slot> vacant_;
  std::vector<Slot> removed_;
  std::uint64_t last_id_ = 0;
};

}  // namespace riposte
