// What one player or spectator sees, and the parts of an update that tell it so.
#pragma once

#include <vector>

#include "base/prefetch.hpp"
#include "replication/entity_delta.hpp"

namespace riposte {

/// A spectator has no entity, and sees everything. What is appended is fields of an update.
class Replicator {
 public:
  /// `parcel` is the last that its client has had.
  explicit Replicator(EntityId self = EntityId::none, std::uint64_t parcel = 0)
      : self_(self), sent_(parcel) {}

  /// Takes in a snapshot. What it returns lasts until the next replicator looks, before which this
  /// one must have appended its events.
  const Sight& look(const TickSnapshot& tick_snapshot);
  /// Appends the events that it is to hear of, and to `kept` those that it must not miss. Others'
  /// casts and hits get at most `bytes`.
  void append_events(const TickSnapshot& tick_snapshot, std::size_t bytes, std::string& out,
                     std::string& kept) const;
  /// In place of a look and an update: it keeps the same, as if it saw whom it last saw.
  void keep_events(const TickSnapshot& tick_snapshot, std::string& kept) const;
  /// Ends an update with all that has changed since the baseline, as far as that leaves it within
  /// `bytes`. The update holds the parcels up to that one.
  void append_changes(const TickSnapshot& tick_snapshot, const Sight& sight, std::uint64_t parcel,
                      std::size_t bytes, std::string& out);

  /// Starts to load what its next update will read.
  void prefetch_state() const {
    prefetch(seen_);
    prefetch(sent_.baseline().entities);
    prefetch(kit_.skills);
  }

  /// As of the last look.
  [[nodiscard]] bool sees(EntityId id) const;
  [[nodiscard]] bool has_looked() const { return !seen_.empty(); }
  [[nodiscard]] std::size_t count_seen() const { return seen_.size(); }
  [[nodiscard]] Baselines& sent() { return sent_; }

 private:
  /// Gives how many hits fell on those in sight.
  std::uint32_t list_events(const TickSnapshot& tick_snapshot, std::size_t bytes,
                            std::vector<const EncodedEvent*>& encoded_events) const;
  /// Each once, in the order of their events. Gives how many were hits on those in sight.
  std::uint32_t append_encoded_events(const TickSnapshot& tick_snapshot,
                                      std::vector<const EncodedEvent*>& encoded_events,
                                      std::string& out, std::string& kept) const;
  void append_kit(const TickSnapshot& tick_snapshot, std::string& out);

  EntityId self_;
  std::vector<Seen> seen_;
  Baselines sent_;
  Kit kit_;
  std::uint64_t kit_version_ = 0;
};

}  // namespace riposte
