// Where every entity was in the last few snapshots. All clients share it, so that a baseline need
// only say in which snapshot it knows each entity.
#pragma once

#include <array>
#include <vector>

#include "riposte/publication.hpp"

namespace riposte {

/// Counts a room's snapshots from 1. One is taken after each tick, and in place of one.
using SnapshotNumber = std::uint64_t;

struct EntityPose {
  EntityId id{};
  Pose pose;
};

class PoseRing {
 public:
  static constexpr SnapshotNumber depth = 16;

  void add(const Publication& publication) {
    std::vector<EntityPose>& added = ring_.at(++newest_ % depth);
    added.resize(publication.ids().size());
    for (Slot slot = 0; slot < added.size(); ++slot)
      added[slot] = {publication.ids()[slot], publication.poses()[slot]};
  }

  [[nodiscard]] SnapshotNumber newest() const { return newest_; }
  /// By slot. It must be less than `depth` snapshots old.
  [[nodiscard]] std::span<const EntityPose> at(SnapshotNumber snapshot) const {
    return ring_[snapshot % depth];
  }

 private:
  std::array<std::vector<EntityPose>, depth> ring_;
  SnapshotNumber newest_ = 0;
};

}  // namespace riposte
