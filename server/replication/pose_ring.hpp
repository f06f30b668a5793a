// Where every entity was in the last few snapshots. All clients share it, so that a baseline need
// only say in which snapshot it knows each entity.
#pragma once

#include <vector>

#include "base/working_set.hpp"
#include "riposte/publication.hpp"

namespace riposte {

/// Counts a room's snapshots from 1. One is taken after each tick, and in place of one.
using SnapshotNumber = std::uint64_t;
/// Its low bits, which do for the age of what a client knows.
using ShortSnapshotNumber = std::uint32_t;

class PoseRing {
 public:
  /// Enough for a crowd, whose clients are told of each entity about once a second.
  static constexpr ShortSnapshotNumber depth = 64;

  void add(const Publication& publication);

  [[nodiscard]] SnapshotNumber newest() const { return newest_; }
  // The snapshot must be less than `depth` old.
  [[nodiscard]] EntityId id(ShortSnapshotNumber snapshot, Slot slot) const;
  [[nodiscard]] const Pose& pose(ShortSnapshotNumber snapshot, Slot slot) const {
    return poses_[(snapshot % depth * width_) + slot];
  }
  /// The snapshots that most clients know, and the place of the next.
  void list_memory(WorkingSet& set) const;

 private:
  struct Occupant {
    EntityId id{};
    SnapshotNumber since = 0;
  };
  struct Departure {
    Slot slot = 0;
    EntityId id{};
  };

  void widen(std::size_t width);

  std::vector<Pose> poses_;  ///< By snapshot, and then by slot, with room for `width_` of those.
  std::size_t width_ = 0;
  std::vector<Occupant> occupants_;  ///< By slot.
  /// Those that each snapshot was the first to lack, in order of slot.
  std::vector<std::vector<Departure>> departures_{depth};
  SnapshotNumber newest_ = 0;
};

}  // namespace riposte
