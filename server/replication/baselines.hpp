// What a client will know after each of the updates that it has been sent, back to the latest that
// it is sure to have. That one is the baseline, of which the next update gives the changes.
#pragma once

#include <span>
#include <vector>

#include "replication/pose_ring.hpp"

namespace riposte {

/// An entity in a client's table, which it knows as it was in one snapshot.
struct Row {
  Slot slot = 0;
  std::uint32_t properties = 0;  ///< Their version.
  SnapshotNumber as_of = 0;
};

/// Its lists are in order of id.
struct Baseline {
  /// A row that is older than this when its baseline is made gets a copy of its pose.
  static constexpr SnapshotNumber most_shared_age = 4;

  /// Starts its rows afresh.
  void begin(SnapshotNumber now) {
    rows.clear();
    copies.clear();
    shared_from = now - std::min(now, most_shared_age);
  }
  /// Adds a row of an earlier baseline.
  void carry(const Row& row, const EntityPose& pose) {
    rows.push_back(row);
    if (row.as_of < shared_from) copies.push_back(pose);
  }
  /// Copies all of its poses out of the ring.
  void detach(const PoseRing& ring);

  std::uint64_t serial = 0;
  std::vector<Row> rows;
  SnapshotNumber shared_from = UINT64_MAX;  ///< The ring has the poses of rows that are no older.
  std::vector<EntityPose> copies;           ///< Those of the other rows.
  std::vector<std::pair<HazardId, Pose>> hazards;
  std::uint64_t kit_version = 0;
  std::uint64_t walls_version = 0;
  std::uint64_t parcel = 0;
};

/// A row with its pose, or nothing.
struct KnownEntity {
  explicit operator bool() const { return row != nullptr; }

  const Row* row = nullptr;
  const EntityPose* then = nullptr;
};

/// Walks a baseline's rows.
class BaselineCursor {
 public:
  BaselineCursor(const Baseline& baseline, const PoseRing& ring)
      : ring_(ring),
        next_(baseline.rows.data()),
        end_(next_ + baseline.rows.size()),
        next_copy_(baseline.copies.data()),
        shared_from_(baseline.shared_from) {
    advance();
  }

  /// Ids are asked for in rising order. It calls `passed` with each that was never asked for.
  KnownEntity seek(EntityId id, const auto& passed) {
    for (; front_ && front_.then->id < id; advance()) passed(*front_.then);
    if (!front_ || front_.then->id != id) return {};
    const KnownEntity found = front_;
    advance();
    return found;
  }
  KnownEntity seek(EntityId id) {
    return seek(id, [](const EntityPose& /*passed*/) {});
  }
  void finish(const auto& passed) { seek(EntityId{UINT64_MAX}, passed); }

 private:
  void advance() {
    if (next_ == end_) {
      front_ = {};
      return;
    }
    const Row& row = *next_++;
    front_ = {&row, row.as_of < shared_from_ ? next_copy_++ : &ring_.at(row.as_of)[row.slot]};
  }

  const PoseRing& ring_;
  const Row* next_;
  const Row* end_;
  const EntityPose* next_copy_;
  SnapshotNumber shared_from_;
  KnownEntity front_;
};

class Baselines {
 public:
  /// `parcel` is the last that the client had before its first update.
  explicit Baselines(std::uint64_t parcel = 0) : baseline_{.parcel = parcel} {}

  [[nodiscard]] const Baseline& baseline() const { return baseline_; }
  [[nodiscard]] const Baseline& latest() const {
    return unacknowledged_.empty() ? baseline_ : unacknowledged_.back();
  }
  [[nodiscard]] std::size_t unacknowledged() const { return unacknowledged_.size(); }

  /// What it leaves in `next` is only of use for its memory.
  void add(Baseline& next);
  /// Ignores a serial that it does not hold.
  void acknowledge(std::uint64_t serial);
  /// After each snapshot, whether or not there is an update, since the next overwrites the oldest.
  void detach_oldest(const PoseRing& ring);

 private:
  Baseline baseline_;
  std::vector<Baseline> unacknowledged_;
};

}  // namespace riposte
