// Lists each frame's colliders for its grid.
#pragma once

#include <cstdint>

#include "broadphase/level.hpp"
#include "rules/rules.hpp"
#include "state/pose_history.hpp"
#include "state/slot_set.hpp"

namespace riposte {

class RewindView;

/// No frame needs these once its grid is built.
struct GridInput {
  SimdBuffer<Disc> discs;
  SimdBuffer<std::uint32_t> names;
  SimdBuffer<Shift> shifts;
  std::int64_t most_travel = 0;
};

/// It keeps what the grid needs of each entity's profile, so it must be given each frame in turn.
class ColliderLister {
 public:
  /// Borrows the rules.
  explicit ColliderLister(const Rules& rules) : rules_(&rules) {}

  void list(const RewindView& frame, GridInput& input);
  void list_memory(WorkingSet& set) const {
    bodies_.list_memory(set);
    with_others_.list_memory(set);
  }

 private:
  /// A body that stands on its owner's axis, as a disc with no place. A body is listed even when it
  /// is off, so that onlookers can find its owner.
  struct PlainBody {
    std::int32_t radius : 31 = -1;  ///< Below 0 if the slot has no such body.
    bool loose : 1 = false;
    Filter filter;
  };

  void note(Slot slot, const Profile& profile);
  void list_plain_bodies(const HistoryFrame& frame, GridInput& input) const;
  void list_others(Slot slot, const RewindView& frame, GridInput& input) const;

  const Rules* rules_;
  SlotColumn<PlainBody> bodies_;
  SlotSet with_others_;  ///< Those that have other colliders to list.
};

}  // namespace riposte
