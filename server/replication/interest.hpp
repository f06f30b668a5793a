// Whom and what one client sees, kept from one snapshot to the next. The core's rule of vision
// decides; this adds the hysteresis at the edge of the view.
#pragma once

#include <vector>

#include "replication/tick_snapshot.hpp"

namespace riposte {

/// A client sees through each entity that it owns. A spectator owns none, and sees everything.
class Interest {
 public:
  struct Observer {
    EntityId id{};
    Slot slot = no_slot;  ///< None unless it is in the snapshot.
    Neighbours neighbours;
  };

  /// The first is the player's own.
  void add_observer(EntityId entity) { observers_.push_back({entity}); }
  void remove_observer(EntityId entity);
  [[nodiscard]] std::span<const Observer> observers() const { return observers_; }
  [[nodiscard]] bool is_spectator() const { return observers_.empty(); }
  /// Of the player's own entity. None for a spectator, or if that is not in the snapshot.
  [[nodiscard]] Slot self() const { return self_; }
  [[nodiscard]] bool owns(Slot slot) const {
    return slot != no_slot && (slot == self_ || (observers_.size() > 1 && owns_summon(slot)));
  }
  /// How much of that entity's properties it may know.
  [[nodiscard]] journal::Visibility visibility_of(Slot slot, const TickSnapshot& snapshot) const;

  /// As its client is told it.
  [[nodiscard]] v1::Stance stance_of(Slot slot, const TickSnapshot& snapshot) const;

  /// With each snapshot, before anything below.
  void follow(const TickSnapshot& snapshot);
  /// Takes stock of all that it sees. A snapshot can go without.
  void look(const TickSnapshot& snapshot);

  /// In the latest snapshot.
  [[nodiscard]] bool sees(Slot slot, const TickSnapshot& snapshot) const {
    if (slot == no_slot) return false;
    return looked_ == snapshot.number() ? seen_bits_.has(slot) : would_see(slot, snapshot);
  }
  /// In the latest snapshot, or at the last look before it.
  [[nodiscard]] bool sees_or_saw(Slot slot, const TickSnapshot& snapshot) const {
    const bool still_there = snapshot.last_arrival() <= looked_ ||
                             (slot != no_slot && snapshot.stamps(slot).entity <= looked_);
    if (seen_bits_.has(slot) && still_there) return true;
    return slot != no_slot &&
           (looked_ == snapshot.number() ? has_lost(slot, snapshot) : would_see(slot, snapshot));
  }
  /// In order of id.
  void list_hazards(const TickSnapshot& snapshot, std::vector<const HazardView*>& hazards) const;

  /// At the last look, in order of id.
  [[nodiscard]] std::span<const Slot> seen() const { return seen_; }
  /// For each of those, the updates for which its delta has been deferred.
  [[nodiscard]] std::span<std::uint32_t> waits() { return waits_; }
  /// What its next look will read.
  void list_memory(WorkingSet& set) const;

 private:
  [[nodiscard]] bool owns_summon(Slot slot) const;
  /// Such a one sees only itself.
  [[nodiscard]] bool is_dead_summon(const Observer& observer, const Publication& entities) const;
  [[nodiscard]] bool would_see(Slot slot, const TickSnapshot& snapshot) const;
  [[nodiscard]] bool has_lost(Slot slot, const TickSnapshot& snapshot) const;
  /// Those whose slots have passed to other entities.
  void forget_the_replaced(const TickSnapshot& snapshot);
  void find(const TickSnapshot& snapshot, std::vector<Slot>& found);

  std::vector<Observer> observers_;
  Slot self_ = no_slot;
  std::vector<Slot> seen_;
  std::vector<std::uint32_t> waits_;
  SlotBits seen_bits_;
  std::vector<Slot> lost_;  ///< Seen at the look before the last, and not since.
  SnapshotNumber looked_ = 0;
  SnapshotNumber looked_before_ = 0;
};

}  // namespace riposte
