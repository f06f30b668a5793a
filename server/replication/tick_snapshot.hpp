// One tick's outcome, with all that its clients' updates have in common worked out and encoded
// once. Making an update only reads it.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "replication/event_index.hpp"
#include "replication/neighbours.hpp"
#include "replication/pose_ring.hpp"
#include "replication/property_store.hpp"
#include "replication/row_kernels.hpp"

namespace riposte {

/// The latest snapshot in which each part of a slot's entity was dirty.
struct ChangeStamps {
  SnapshotNumber kit = 0;
  SnapshotNumber entity = 0;  ///< It came or went.
};

class TickSnapshot {
 public:
  using PlayerNames = std::unordered_map<EntityId, std::string>;

  /// Borrows all but the names until the next call.
  void capture(const World& world, const Events& events, const PlayerNames& names,
               const PropertyStore& property_store);
  /// For when they may have changed.
  void capture_walls(const World& world);

  [[nodiscard]] SnapshotNumber number() const { return poses_.newest(); }
  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] const Publication& entities() const { return entities_; }
  [[nodiscard]] const PoseRing& poses() const { return poses_; }
  [[nodiscard]] const Anchors& anchors() const { return anchors_; }
  [[nodiscard]] const EventIndex& events() const { return events_; }
  [[nodiscard]] const PropertyStore& property_store() const { return *property_store_; }

  [[nodiscard]] const ChangeStamps& stamps(Slot slot) const { return stamps_[slot]; }
  /// The latest in which any entity came or went.
  [[nodiscard]] SnapshotNumber last_arrival() const { return last_arrival_; }
  /// As a message.
  [[nodiscard]] std::string_view condition(Slot slot) const { return conditions_[slot]; }
  /// As the fields of an `Entity` that never change.
  [[nodiscard]] std::string_view identity(Slot slot) const { return identities_[slot]; }
  [[nodiscard]] Health health(Slot slot) const { return healths_[slot]; }
  /// By slot.
  [[nodiscard]] std::span<const RowMarks> marks() const { return marks_; }
  /// The whole ticks by which clients show others late.
  [[nodiscard]] std::int64_t ticks_of_delay() const { return ticks_of_delay_; }

  /// The named ones, as a field of an update.
  [[nodiscard]] std::string_view walls() const { return walls_; }
  /// Rises with each change of those. 0 if there has never been one.
  [[nodiscard]] std::uint64_t walls_version() const { return walls_version_; }

  /// The columns that are read for every client.
  void list_memory(WorkingSet& set) const;

 private:
  void take_in(Publication::Dirty dirty, const PlayerNames& names);

  const World* world_ = nullptr;
  const PropertyStore* property_store_ = nullptr;
  Publication entities_;
  PoseRing poses_;
  Anchors anchors_;
  EventIndex events_;
  // By slot.
  std::vector<ChangeStamps> stamps_;
  std::vector<std::string> conditions_;
  std::vector<std::string> identities_;
  std::vector<Health> healths_;
  std::vector<RowMarks> marks_;

  SnapshotNumber last_arrival_ = 0;
  std::vector<std::uint16_t> archetypes_reaches_;
  std::int64_t ticks_of_delay_ = 0;
  std::string walls_;
  std::uint64_t walls_version_ = 0;
};

}  // namespace riposte
