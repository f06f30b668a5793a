// Reports when colliders begin and cease to overlap, as they stand at the end of each tick.
#pragma once

#include <span>
#include <vector>

#include "broadphase/pair_tracker.hpp"
#include "state/history.hpp"
#include "systems/step.hpp"

namespace riposte {

class Contacts {
 public:
  void report(const History& history, Step& step);

  [[nodiscard]] std::vector<PairKey> save() const;
  void restore(std::span<const PairKey> touching);

 private:
  void report(std::span<const PairKey> keys, bool entered, const HistoryFrame& frame,
              Events& events);

  Column<PairKey> touching_;
  PairTracker tracker_;
  std::vector<PairKey> sorted_;
};

}  // namespace riposte
