// One search, by A* over the corners of the map and of walls.
//
// The map's corners and the lines between them are known beforehand. What the start can see is
// found a floor at a time, and only where that could shorten the path. A wall's corners join the
// search only once it has cut a line that the search wanted, so walls can change at no cost, and a
// path pays only for those near it. See "Minimal Construct" (Missura, Lee and Bennewitz, 2018).
#pragma once

#include <set>

#include "terrain/paths/path_search.hpp"

namespace riposte {

/// A start or a goal can lie inside the polygon of corners round an obstacle.
inline constexpr double end_slack = 2 * (corner_excess + corner_margin);

class CornerSearch {
 public:
  /// A thread can have only one at a time.
  CornerSearch(Navigator& navigator, FloorPoint start, FloorPoint goal);

  /// Until the navigator has done that much work. Says whether it has reached the goal.
  bool run(std::int64_t until_work);

  [[nodiscard]] bool exhausted() const { return memory_.open.empty() && memory_.deferred.empty(); }
  /// Those whose shortest paths it knows, from the start on.
  [[nodiscard]] std::span<const std::uint32_t> closed() const { return memory_.closed; }
  [[nodiscard]] std::uint32_t goal() const { return goal_; }
  [[nodiscard]] FloorPoint place_of(std::uint32_t node) const { return corner(node).point; }
  [[nodiscard]] double cost_of(std::uint32_t node) { return state(node).cost; }
  [[nodiscard]] std::vector<Waypoint> path_to(std::uint32_t node);

 private:
  /// A line that the search may take, or a wedge of a node's view that it may look into.
  struct Opening {
    enum class Kind : std::uint8_t { line, line_on_floors, leap, wedge };

    double estimate = 0;   ///< Of the whole path.
    double cost = 0;       ///< From the start to its end.
    std::uint32_t to = 0;  ///< A node, or a wedge's number.
    std::uint32_t from = 0;
    Kind kind{};

    /// No two compare equal, so every library's heap gives them in one order.
    bool operator<(const Opening& other) const {
      if (estimate != other.estimate) return estimate > other.estimate;
      return std::tie(to, from, kind) > std::tie(other.to, other.from, other.kind);
    }
  };

  struct Reached {
    double cost = std::numeric_limits<double>::infinity();  ///< The least that is sure.
    std::uint32_t from = 0;
    bool leap = false;
    bool closed = false;
    bool sees_goal = false;
  };

  /// Kept from one search to the next only for its capacity.
  struct SearchMemory {
    std::vector<Opening> open;      ///< A heap.
    std::vector<Opening> deferred;  ///< Those past the horizon, in no order.
    std::vector<ViewWedge> wedges;
    std::vector<Reached> reached;
    Marks touched;
    std::vector<std::uint32_t> closed;
    std::vector<PathCorner> added;  ///< The start, the goal, and walls' corners.
  };

  static SearchMemory& memory_of_thread();

  [[nodiscard]] const PathCorner& corner(std::uint32_t node) const {
    return node < start_ ? fixed_[node] : memory_.added[node - start_];
  }
  Reached& state(std::uint32_t node) {
    if (node < start_ && memory_.touched.add(node)) memory_.reached[node] = {};
    return memory_.reached[node];
  }

  /// Its estimate must be by the straight line.
  void offer(const Opening& opening) {
    if (opening.estimate > horizon_) {
      memory_.deferred.push_back(opening);
    } else {
      admit(opening);
    }
  }
  void admit(Opening opening);
  void offer_line(const CornerGraph::Line& line, std::uint32_t from, double cost,
                  Opening::Kind kind);
  /// A line that is not one of the graph's.
  void offer_if_tangent(std::uint32_t from, std::uint32_t to);
  void offer_wall_corners(std::uint32_t from, std::uint32_t first);
  void offer_graph_lines(const Opening& arrival);
  void look_into(ViewWedge wedge, std::uint32_t node);

  void widen_horizon();
  void use_landmarks();
  bool can_take(const Opening& line);
  void close(const Opening& line);
  void add_corners_of(const WallPiece& piece);
  /// On each floor where the wall is in the way.
  void add_wall_corner(PathCorner added, const WallPiece& piece);

  Navigator& navigator_;
  const CornerGraph* graph_;
  SearchMemory& memory_ = memory_of_thread();
  std::span<const PathCorner> fixed_;
  std::uint32_t start_;  ///< Nodes before it are the graph's corners.
  std::uint32_t goal_;
  Position goal_at_;
  double direct_;
  /// Most openings are far longer than the path, and are not worth a place in the heap.
  double horizon_;
  std::optional<GoalBounds> bounds_;        ///< Once the search has proved hard.
  std::set<const WallPiece*> known_walls_;  ///< Never read in order.
};

}  // namespace riposte
