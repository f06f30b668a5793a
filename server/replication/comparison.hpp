// How the entities in a client's sight differ from those in its baseline.
#pragma once

#include "replication/baselines.hpp"
#include "replication/interest.hpp"

namespace riposte {

/// It keeps its memory from one client to the next.
struct Comparison {
  void make(const TickSnapshot& snapshot, const Interest& interest, const Baselines& sent);
  /// Drops the rows of those that must wait to enter the client's table.
  void drop_deferred_entries();
  /// Gives `next` the rows that the client will have once it is told of all that are not deferred.
  void record(const TickSnapshot& snapshot, Baseline& next) const;

  RowTable rows;
  std::vector<std::uint64_t> left;  ///< The ids of those that are no longer in sight.
  /// The versions of each row's properties and stance. Both are empty if there are none in the
  /// room.
  std::vector<std::uint32_t> old_properties, new_properties;

 private:
  void compare_poses(const TickSnapshot& snapshot, Slot self, const Baseline& baseline);
  void compare_properties(const TickSnapshot& snapshot, const Interest& interest,
                          const Baseline& baseline);
  void note_promises(const TickSnapshot& snapshot, const Baseline& latest);

  /// `size` rows that match, from `old_row` in the baseline and from `row` in the table.
  struct Run {
    std::size_t old_row = 0;
    std::size_t row = 0;
    std::size_t size = 0;
  };
  /// Finds `runs_`. It calls `gone` with each of the baseline's other entities.
  void match(const TickSnapshot& snapshot, const Baseline& baseline, const auto& gone);

  std::vector<Run> runs_;
};

}  // namespace riposte
