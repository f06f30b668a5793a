// The last few ticks, with a grid over each, through which a query looks at any recent moment.
#pragma once

#include <cstdint>
#include <vector>

#include "broadphase/grid.hpp"
#include "riposte/events.hpp"
#include "state/collider_handle.hpp"
#include "state/entities.hpp"
#include "state/grid_input.hpp"
#include "state/pose_history.hpp"

namespace riposte {

class History;

/// Over one frame's colliders, as they end its tick. Its discs are named by their handles' bits.
struct FrameGrid {
  Grid grid;
  std::int32_t most_travel = 0;  ///< Of any hurtbox's centre.
};

/// The world as it was at one moment. Its frame is the tick within which the moment falls.
class RewindView : public HistoryFrame {
 public:
  /// As a time within a tick, which is counted in 256ths.
  static constexpr int end_of_tick = 256;

  RewindView(const History& history, Moment moment);

  [[nodiscard]] Moment moment() const { return moment_; }

  [[nodiscard]] Pose pose_of(Slot slot) const {
    return time_ == end_of_tick ? end_pose(slot)
                                : interpolate(start_pose(slot), end_pose(slot), time_, end_of_tick);
  }
  /// Empty if it has been placed since.
  [[nodiscard]] std::optional<Pose> pose_of(const Entity& entity) const {
    return entity.placed <= moment_.tick ? std::optional(pose_of(entity.slot)) : std::nullopt;
  }
  /// Whether it has neither died nor been placed since. This rules out a slot's later entities.
  [[nodiscard]] bool shows(const Entity& entity) const {
    return entity.alive() && entity.placed <= moment_.tick;
  }

  [[nodiscard]] const Collider& collider(ColliderHandle handle) const;
  [[nodiscard]] ColliderId id_of(ColliderHandle handle) const {
    return {handle.fixed() ? EntityId::none : profile(handle.slot()).id, handle.index()};
  }
  [[nodiscard]] bool is_live_hurtbox(ColliderHandle handle) const {
    if (handle.fixed()) return false;
    const Profile& owner = profile(handle.slot());
    return is_on(owner.colliders_on, handle.index()) &&
           rules_->collider(owner.archetype, handle.index()).hurtbox;
  }
  /// Relative to its owner.
  [[nodiscard]] Body local_body(ColliderHandle handle) const;
  [[nodiscard]] Body body(ColliderHandle handle) const;
  /// Over the tick's length of time that ends at this moment.
  [[nodiscard]] Moving moving(ColliderHandle handle) const;

  // The queries fill `found` with the bits of handles. A number that they return is the grid's.

  /// The hurtboxes that are on and that the area hits, in no set order. It may also give other
  /// colliders of entities, which the caller must pass over.
  std::size_t find_in(const PlacedArea& area, SimdBuffer<std::uint32_t>& found) const;
  /// The entities' bodies that the area hits, whether on or not. The moment must be a tick's end.
  void find_bodies_in(const PlacedArea& area, SimdBuffer<std::uint32_t>& found) const;
  /// Holds every hurtbox that came within `range` of a line, in the time that `moving` covers, once
  /// it is grown by `most_travel`.
  [[nodiscard]] Area area_along(Position from, Position to, Length range) const;
  /// At least every collider that ends the frame within `most_travel` of the area.
  std::size_t find_near(const PlacedArea& area, SimdBuffer<std::uint32_t>& found) const {
    return grid().query_near(area, most_travel(), found);
  }
  /// Of any hurtbox's centre, during the frame.
  [[nodiscard]] std::int32_t most_travel() const { return grid_->most_travel; }

  [[nodiscard]] const Grid& grid() const { return grid_->grid; }

 private:
  [[nodiscard]] Backdating backdating() const {
    return {end_of_tick - time_, time_ == end_of_tick ? 0 : grid_->most_travel};
  }

  const History* history_;
  const Rules* rules_;
  const FrameGrid* grid_;
  Moment moment_;
  int time_;  ///< Within the frame's tick.
};

class History {
 public:
  /// Borrows the rules. It starts with no frames.
  History(const Rules& rules, const Kernels& kernels);
  /// With those of a checkpoint.
  History(const Rules& rules, const Kernels& kernels, PoseHistory poses);

  /// Adds that tick's frame, and empties the worklist of the changed.
  void record(Entities& entities, const PosedColliders& posed, Tick now);

  [[nodiscard]] bool covers(Moment moment) const {
    return Moment{poses_.oldest()} <= moment && moment <= Moment{poses_.newest()};
  }
  [[nodiscard]] RewindView at(Moment moment) const { return {*this, moment}; }
  [[nodiscard]] const Grid& grid_at(Moment moment) const { return grid_of(frame_of(moment)).grid; }
  [[nodiscard]] const PoseHistory& poses() const { return poses_; }
  /// What the next `record` reads and writes.
  void list_memory(WorkingSet& set) const;

 private:
  friend class RewindView;

  /// A frame spans the time from the tick before it to its own.
  static Tick frame_of(Moment moment) { return moment.tick + Tick{moment.fraction == 0 ? 0 : 1}; }

  void build_grid(Tick tick);
  [[nodiscard]] const FrameGrid& grid_of(Tick tick) const { return grids_[poses_.place_of(tick)]; }

  const Rules* rules_;
  PoseHistory poses_;
  ColliderLister lister_;
  std::vector<FrameGrid> grids_;  ///< In the same ring as the frames.
};

inline RewindView::RewindView(const History& history, Moment moment)
    : HistoryFrame(history.poses_, History::frame_of(moment)),
      history_(&history),
      rules_(history.rules_),
      grid_(&history.grid_of(tick())),
      moment_(moment),
      time_(moment.fraction == 0 ? end_of_tick : moment.fraction) {}

}  // namespace riposte
