// What one player or spectator sees, and the parts of an update that tell it so.
#pragma once

#include "replication/baselines.hpp"
#include "replication/event_filter.hpp"

namespace riposte {

/// What is appended is fields of an update. Each snapshot is given to `follow`, and then either to
/// `look`, `append_events` and `append_changes` in turn, or to `keep_events`.
class Replicator {
 public:
  /// For a client that knows nothing. `parcel` is the last that it has had.
  void restart(std::uint64_t parcel);

  void follow(const TickSnapshot& snapshot) {
    interest_.follow(snapshot);
    sent_.detach_oldest(snapshot.poses());
  }
  void look(const TickSnapshot& snapshot) { interest_.look(snapshot); }
  /// Appends the events that it is to hear of, and to `kept` those that it must not miss. Others'
  /// casts and hits get at most `bytes`.
  void append_events(const TickSnapshot& snapshot, std::size_t bytes, wire::Writer& out,
                     wire::Writer& kept) {
    events_.append_all(snapshot, interest_, bytes, out, kept);
  }
  void keep_events(const TickSnapshot& snapshot, wire::Writer& kept) {
    events_.append_kept(snapshot, interest_, kept);
  }
  /// Ends an update with all that has changed since the baseline, as far as that leaves it within
  /// `bytes`. The update holds the parcels up to that one.
  void append_changes(const TickSnapshot& snapshot, std::uint64_t parcel, std::size_t bytes,
                      wire::Writer& out);

  /// What its next update will read. The second reads what the first lists.
  void list_heads(WorkingSet& set) const {
    set.add_all(interest_.observers());
    sent_.list_heads(set);
  }
  void list_memory(WorkingSet& set) const {
    interest_.list_memory(set);
    sent_.list_memory(set);
  }

  [[nodiscard]] Interest& interest() { return interest_; }
  [[nodiscard]] const Interest& interest() const { return interest_; }
  [[nodiscard]] Baselines& sent() { return sent_; }

 private:
  void append_kit(const TickSnapshot& snapshot, wire::Writer& out);

  Interest interest_;
  EventFilter events_;
  Baselines sent_;
  Kit kit_;
  SnapshotNumber kit_read_ = 0;
  std::uint64_t kit_version_ = 0;
};

}  // namespace riposte
