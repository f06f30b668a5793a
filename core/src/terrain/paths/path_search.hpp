// Finds the shortest path for a walker, or else the nearest that it can get to its goal.
#pragma once

#include "terrain/paths/navigator.hpp"

namespace riposte {

struct Waypoint {
  Position at;
  bool leap = false;  ///< It is the far end of a link.

  bool operator==(const Waypoint&) const = default;
};

struct FoundPath {
  std::vector<Waypoint> waypoints;  ///< From the start. Empty if there is nowhere to stand.
  bool reaches = false;             ///< Or else it ends as near to the goal as it can.
  bool unfinished = false;  ///< The work ran out, and another search can go on from its end.
};

/// It gives up once the navigator has done that much more work.
FoundPath find_path(Navigator& navigator, Position from, Position to, std::int64_t most_work);

}  // namespace riposte
