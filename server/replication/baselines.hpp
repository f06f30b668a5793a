// What a client will know after each of the updates that it has been sent, back to the latest that
// it is sure to have. That one is the baseline, of which the next update gives the changes.
#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <vector>

#include "replication/pose_ring.hpp"

namespace riposte {

/// Its lists are in order of id.
struct Baseline {
  /// A row that is older than this when its baseline is made gets a copy of its pose.
  static constexpr ShortSnapshotNumber most_shared_age = 47;

  /// What the ring will soon have forgotten.
  struct Copy {
    std::size_t row = 0;
    EntityId id{};
    Pose pose;
  };

  [[nodiscard]] EntityId id_of(std::size_t row, const PoseRing& ring) const;
  /// Copies all of its poses out of the ring.
  void detach(const PoseRing& ring);

  std::uint64_t serial = 0;
  SnapshotNumber snapshot = 0;  ///< From which its update was made.
  std::uint64_t kit_version = 0;
  std::uint64_t walls_version = 0;
  std::uint64_t parcel = 0;

  // The rows of the client's table. It knows each entity as it was in one snapshot.
  std::vector<Slot> slots;
  std::vector<ShortSnapshotNumber> as_of;
  std::vector<std::uint32_t> properties;  ///< Their versions. Empty if none has any.
  std::vector<Copy> copies;

  std::vector<std::pair<HazardId, Pose>> hazards;
};

class Baselines {
 public:
  /// `parcel` is the last that the client had before its first update.
  explicit Baselines(std::uint64_t parcel = 0) {
    held_.push_back(std::make_unique<Baseline>(Baseline{.parcel = parcel}));
  }

  [[nodiscard]] const Baseline& baseline() const { return *held_.front(); }
  [[nodiscard]] const Baseline& latest() const { return *held_.back(); }
  [[nodiscard]] std::size_t unacknowledged() const { return held_.size() - 1; }
  /// What the next update reads if it finds one more acknowledged, as it does on a steady link. The
  /// second reads what the first lists.
  void list_heads(WorkingSet& set) const;
  void list_memory(WorkingSet& set) const;

  /// One to fill in and add. It holds whatever it was last used for.
  static std::unique_ptr<Baseline> draft();
  /// Its serial follows the latest.
  void add(std::unique_ptr<Baseline> next);
  /// Ignores a serial that it does not hold.
  void acknowledge(std::uint64_t serial);
  /// After each snapshot, whether or not there is an update, since the next overwrites the oldest.
  void detach_oldest(const PoseRing& ring) {
    if (oldest_attached_ + lifetime <= ring.newest()) detach_old(ring);
  }

 private:
  /// The snapshots for which a baseline can rely on the ring.
  static constexpr SnapshotNumber lifetime = PoseRing::depth - Baseline::most_shared_age - 1;
  static constexpr SnapshotNumber never = UINT64_MAX / 2;

  void detach_old(const PoseRing& ring);

  boost::container::small_vector<std::unique_ptr<Baseline>, 5> held_;  ///< The baseline first.
  SnapshotNumber oldest_attached_ = never;  ///< None that is older relies on the ring.
};

}  // namespace riposte
