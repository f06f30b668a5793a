// Where each entity was during the last few ticks, and what it was like. A tick takes 16 bytes for
// each slot, and more only for those that were placed or changed. Copies share their frames.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "geometry/sweep.hpp"
#include "state/columns.hpp"
#include "state/components.hpp"

namespace riposte {

/// What rewind needs of an entity beside its pose. It seldom changes.
struct Profile {
  EntityId id = EntityId::none;
  ColliderSet colliders_on = 0;  ///< None when dead.
  ArchetypeId archetype{};
  bool guarding = false;
  bool invulnerable = false;
  bool operator==(const Profile&) const = default;
};

/// The colliders that are away from their rest, in order of slot.
using PosedColliders = std::vector<std::pair<Slot, ColliderPose>>;

class PoseHistory {
 public:
  /// Aligned, so that one prefetch brings all of it.
  struct alignas(32) Version {
    Profile profile;
    Tick since{INT64_MIN};
  };

  /// A slot got a new version in this tick.
  struct Change {
    Slot slot = 0;
    Pose from;  ///< Where it began the tick.
    Version before;
  };

  struct Frame {
    std::vector<Pose> poses;      ///< At the tick's end, by slot.
    std::vector<Change> changes;  ///< In order of slot.
    PosedColliders posed;
  };

  /// It can look that many ticks back from its newest.
  explicit PoseHistory(Tick depth) : frames_(index_of(depth.count) + 2) {}

  /// Starts the frame that follows the newest, or the first.
  void add_frame(Tick tick, std::span<const Pose> poses, const PosedColliders& posed);
  /// Then this, in order of slot, for at least each slot that was placed or whose profile changed.
  void note(Slot slot, const Profile& profile, Pose from);

  [[nodiscard]] Tick newest() const { return newest_; }
  [[nodiscard]] Tick oldest() const {
    return std::max(newest_ - Tick(std::ssize(frames_) - 2), Tick{});
  }
  [[nodiscard]] std::size_t ring_size() const { return frames_.size(); }
  [[nodiscard]] std::size_t place_of(Tick tick) const {
    const std::size_t age = index_of((newest_ - tick).count);
    return age <= newest_place_ ? newest_place_ - age : newest_place_ + frames_.size() - age;
  }
  [[nodiscard]] const Frame& frame(Tick tick) const { return *frames_[place_of(tick)]; }

  /// The slot must be one of the newest frame's.
  [[nodiscard]] const Version& version(Slot slot, Tick tick) const {
    const Version* found = &versions_[slot];
    while (found->since > tick) [[unlikely]]
      found = &change_of(slot, found->since).before;
    return *found;
  }
  void prefetch_version(Slot slot) const { prefetch_line(&versions_[slot]); }
  /// What adding the next frame reads and writes.
  void list_memory(WorkingSet& set) const;
  /// There must have been one.
  [[nodiscard, gnu::pure]] const Change& change_of(Slot slot, Tick tick) const;

 private:
  /// A ring. The frame before the oldest says where that one's entities came from.
  std::vector<CopyOnWrite<Frame>> frames_;
  Tick newest_;
  std::size_t newest_place_ = 0;
  SlotColumn<Version> versions_;  ///< The newest. The change that brought each has the one before.
};

/// One tick of a history, which it borrows.
class HistoryFrame {
 public:
  HistoryFrame(const PoseHistory& history, Tick tick)
      : history_(&history),
        tick_(tick),
        frame_(&history.frame(tick)),
        before_(&history.frame(tick - Tick{1})) {}

  [[nodiscard]] Tick tick() const { return tick_; }
  /// How many slots there then were. The functions below take only those.
  [[nodiscard]] Slot slot_count() const { return static_cast<Slot>(frame_->poses.size()); }
  [[nodiscard]] const PosedColliders& posed() const { return frame_->posed; }

  [[nodiscard]] const Profile& profile(Slot slot) const {
    return history_->version(slot, tick_).profile;
  }
  [[nodiscard]] const Pose& end_pose(Slot slot) const { return frame_->poses[slot]; }
  /// The slot must then have held an entity.
  [[nodiscard]] const Pose& start_pose(Slot slot) const {
    return history_->version(slot, tick_).since == tick_ ? history_->change_of(slot, tick_).from
                                                         : before_->poses[slot];
  }
  [[nodiscard]] Path path(Slot slot) const { return {start_pose(slot), end_pose(slot)}; }
  [[nodiscard]] std::span<const PoseHistory::Change> changes() const { return frame_->changes; }
  /// Gives in order at least each slot that held an entity, with where that began and ended.
  void for_each_path(const auto& visit) const {
    const std::span<const Pose> starts = before_->poses;
    const std::span<const Pose> ends = frame_->poses;
    Slot slot = 0;
    const auto visit_until = [&](std::size_t end) {
      for (; slot < std::min(end, starts.size()); ++slot)
        visit(slot, starts[slot].at, ends[slot].at);
    };
    for (const PoseHistory::Change& change : changes()) {
      visit_until(change.slot);
      visit(change.slot, change.from.at, ends[change.slot].at);
      slot = change.slot + 1;
    }
    visit_until(ends.size());
  }
  /// Starts to load its profile and its end pose.
  void prefetch(Slot slot) const {
    history_->prefetch_version(slot);
    prefetch_line(&end_pose(slot));
  }

 private:
  const PoseHistory* history_;
  Tick tick_;
  const PoseHistory::Frame* frame_;
  const PoseHistory::Frame* before_;
};

}  // namespace riposte
