// What the living members of a team see between them. It answers by trying each of them, until that
// has cost about as much as an index would. The answers are the same either way.
#pragma once

#include <vector>

#include "broadphase/point_tree.hpp"
#include "systems/vision/vision.hpp"

namespace riposte {

class SharedVision {
 public:
  /// Anything may have changed.
  void forget() { indexed_ = false; }
  /// Only those have, other than by dying or leaving. It empties the set.
  void note_changes(SlotSet& changed);
  void index(const VisionContext& vision_context);
  /// Alive or dead, as of the last index.
  [[nodiscard]] std::span<const Slot> members(TeamId team) const {
    return teams_[index_of(team)].members;
  }

  // These leave reveals aside.
  Sight sight_of(TeamId team, const Entity& other, const VisionContext& vision_context);
  bool detects(TeamId team, const Entity& other, const VisionContext& vision_context);
  bool sees(TeamId team, const HazardView& hazard, const VisionContext& vision_context);
  /// Appends the team, and at least all others that it sees. Nothing may have changed since the
  /// last index, if there has been one.
  void look_round(TeamId team, const VisionContext& vision_context, const RewindView& present,
                  std::vector<SeenSlot>& seen);

 private:
  struct IndexedTeam {
    std::vector<Slot> members;
    PointTree eyes;  ///< Of the living. Each one's reach is its detection.
  };

  /// Calls `enough(eye)` until it holds, for at least the members in regions that are `wanted`.
  bool any_eye(TeamId team, Position near, const VisionContext& vision_context, const auto& wanted,
               const auto& enough);

  std::vector<IndexedTeam> teams_;  ///< By id.
  std::vector<Slot> changed_;       ///< Since the last index.
  bool indexed_ = false;
  std::size_t wasted_ = 0;   ///< Tries that a fresh index would have spared.
  std::vector<bool> found_;  ///< By slot. All are false between calls.
};

}  // namespace riposte
