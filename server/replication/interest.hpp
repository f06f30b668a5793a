// Whom and what one client sees, kept from one snapshot to the next. The core's rule of vision
// decides; this adds the hysteresis at the edge of the view.
#pragma once

#include <vector>

#include "replication/tick_snapshot.hpp"

namespace riposte {

/// An entity in one client's sight.
struct Seen {
  Slot slot = 0;
  std::uint32_t waited = 0;  ///< Updates for which its delta has been deferred.
};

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
  [[nodiscard]] bool owns(Slot slot) const {
    return slot != no_slot && std::ranges::any_of(observers_, [&](const Observer& observer) {
             return observer.slot == slot;
           });
  }

  /// With each snapshot, before anything below.
  void follow(const TickSnapshot& snapshot);
  /// Takes stock of all that it sees. A snapshot can go without.
  void look(const TickSnapshot& snapshot);

  /// In the latest snapshot.
  [[nodiscard]] bool sees(Slot slot, const TickSnapshot& snapshot) const {
    if (slot == no_slot) return false;
    return looked_ == snapshot.number() ? was_seen(slot) : would_see(slot, snapshot);
  }
  /// In the latest snapshot, or at the last look before it.
  [[nodiscard]] bool sees_or_saw(Slot slot, const TickSnapshot& snapshot) const;
  /// In order of id.
  void list_hazards(const TickSnapshot& snapshot, std::vector<const HazardView*>& hazards) const;

  /// At the last look, in order of id.
  [[nodiscard]] std::span<Seen> seen() { return seen_; }
  [[nodiscard]] std::span<const Seen> seen() const { return seen_; }
  /// Starts to load what its next look will read.
  void prefetch_lists() const;

 private:
  [[nodiscard]] bool was_seen(Slot slot) const {
    return slot / 64 < seen_bits_.size() && (seen_bits_[slot / 64] >> (slot % 64) & 1U) != 0;
  }
  [[nodiscard]] bool would_see(Slot slot, const TickSnapshot& snapshot) const;
  std::span<const SlotSighting> sightings(const TickSnapshot& snapshot);

  std::vector<Observer> observers_;
  std::vector<Seen> seen_;
  std::vector<std::uint64_t> seen_bits_;  ///< The same, by slot.
  std::vector<Slot> lost_;                ///< Seen at the look before the last, and not since.
  SnapshotNumber looked_ = 0;
  SnapshotNumber looked_before_ = 0;
};

}  // namespace riposte
