// Finds whether two carried bodies touch at any time during a tick, so that none tunnels.
#pragma once

#include <cstdint>

#include "riposte/geometry.hpp"

namespace riposte {

/// Where an owner went during one tick, evenly in position and yaw.
struct Path {
  Pose from;
  Pose to;
  bool operator==(const Path&) const = default;
};

/// No less than the distance that a carried body's centre covers, in millimetres.
std::int64_t center_travel(const Body& local, const Path& path);

/// Exact to a millimetre of travel.
bool touch_on_the_way(const Body& a, const Path& a_path, const Body& b, const Path& b_path);

}  // namespace riposte
