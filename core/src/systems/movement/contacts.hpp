// Reports when colliders begin and cease to overlap, as they stand at the end of each tick.
#pragma once

#include <span>

#include "broadphase/pair_search.hpp"
#include "broadphase/pair_tracker.hpp"
#include "state/slot_buckets.hpp"
#include "systems/step.hpp"

namespace riposte {

class Contacts {
 public:
  /// It is quickest just after the tick's frame is recorded, while the grid is still in the cache.
  void find(const Step& step);
  /// What has changed in the last `find`.
  void report(const Step& step);

  /// In no set order.
  [[nodiscard]] std::span<const PairKey> touching() const { return touching_; }
  void restore(std::span<const PairKey> touching);

 private:
  /// Of the pairs that the grid has found.
  void keep_touching(const RewindView& frame, const Rules& rules);
  /// For a tick with too many pairs. A contact goes on for as long as it holds, but a new one
  /// begins only if one of its two owners has few.
  void find_in_crowd(const RewindView& frame, const Rules& rules);
  void report(std::span<const PairKey> keys, bool entered, const RewindView& frame, Events& events);

  SimdBuffer<PairKey> touching_;
  bool crowded_ = false;
  PairSearch search_;
  PairTracker tracker_;
  SlotBuckets<PairKey> sorted_;
};

}  // namespace riposte
