// Lower bounds on the length of a path, from its ends' distances to a few far corners. In a maze
// they are much closer than a straight line. See Goldberg and Harrelson's ALT (2005).
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace riposte {

class CornerGraph;

inline constexpr std::size_t landmark_count = 16;
/// From each landmark. Not a number where no path leads, which every comparison then passes over.
using LandmarkDistances = std::array<float, landmark_count>;

/// For each corner.
std::vector<LandmarkDistances> measure_landmarks(const CornerGraph& graph);

class GoalBounds {
 public:
  GoalBounds() {
    least_.fill(std::numeric_limits<float>::quiet_NaN());
    most_ = least_;
  }

  /// For each corner from which a path can go straight to the goal.
  void add(const LandmarkDistances& corner, float to_goal) {
    for (std::size_t i = 0; i < landmark_count; ++i) {
      least_.at(i) = std::fmin(least_.at(i), corner.at(i) + to_goal);
      most_.at(i) = std::fmax(most_.at(i), corner.at(i) - to_goal);
    }
  }

  /// No path from that corner to the goal is shorter.
  [[nodiscard]] float from(const LandmarkDistances& corner) const {
    float bound = 0;
    for (std::size_t i = 0; i < landmark_count; ++i)
      bound = std::max({bound, least_.at(i) - corner.at(i), corner.at(i) - most_.at(i)});
    return bound;
  }

 private:
  LandmarkDistances least_{};
  LandmarkDistances most_{};
};

}  // namespace riposte
