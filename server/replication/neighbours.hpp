// Lists of who is near each observer, which last from one snapshot to the next.
//
// Every entity is anchored where it stood when an epoch began. While it stays within a leeway of
// that, a list that was made with enough margin still holds it if it is in range. One that goes
// further, or is new, is a stray, and every observer considers it. Too many strays start an epoch.
#pragma once

#include <vector>

#include "base/working_set.hpp"
#include "riposte/publication.hpp"

namespace riposte {

class Anchors {
 public:
  void update(const Publication& publication, const Game& game);

  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  /// Whether the epoch began with this snapshot, so that each stands on its anchor.
  [[nodiscard]] bool fresh() const { return fresh_; }
  [[nodiscard]] Length leeway() const { return leeway_; }
  /// Within which an observer sees anything at all.
  [[nodiscard]] Length range() const { return range_; }
  /// Whether every list is as good as when it was made: none has strayed, come or gone.
  [[nodiscard]] bool settled() const { return settled_; }
  /// In order of id.
  [[nodiscard]] std::span<const Slot> strays() const { return strays_; }
  /// By slot: 1 if it still holds the entity that was anchored there, within its leeway.
  [[nodiscard]] std::span<const std::uint8_t> anchored() const { return anchored_; }
  void list_memory(WorkingSet& set) const { set.add_all(anchors_, anchored_); }

 private:
  std::uint64_t epoch_ = 0;
  bool fresh_ = false;
  bool settled_ = false;
  Length leeway_;
  Length range_;
  std::vector<Position> anchors_;
  std::vector<std::uint8_t> anchored_;
  std::vector<Slot> strays_;
};

/// One observer's list.
class Neighbours {
 public:
  /// At least all within range of that place, in order of id. They last until this thread's next
  /// call.
  std::span<const Slot> near(Position at, const Anchors& anchors, const Publication& publication);
  [[nodiscard]] const std::vector<Slot>& listed() const { return listed_; }

 private:
  std::uint64_t epoch_ = 0;
  Position centre_;
  std::vector<Slot> listed_;
};

}  // namespace riposte
