// The points at which a path can bend. They stand round each obstacle's ends, a walker's radius
// out.
#pragma once

#include "terrain/floor_index.hpp"

namespace riposte {

/// A corner stands at most this much further out than it must.
inline constexpr double corner_excess = 35;
/// Paths keep this much further off than a walker must, so that it does not scrape along.
inline constexpr double corner_margin = 4;

struct PathCorner {
  FloorPoint point;
  Vec outward;
  /// The sine of the angle either side of the tangent within which a path can pass it. It is 1 for
  /// a point that a path can leave in any direction.
  double spread = 1;

  /// Whether a shortest path could pass it that way. `slack` is in millimetres.
  [[nodiscard]] bool is_tangent(Vec way, double way_length, double slack = 3) const {
    return std::abs(dot(way, outward)) <= (way_length * spread) + slack;
  }
  /// Which way round the obstacle a path goes that passes it in that direction.
  [[nodiscard]] bool is_clockwise(Vec way) const { return cross(outward, way) < 0; }
};

/// Calls `visit(offset, outward, spread)` for the corners of a polygon that is drawn round an arc.
/// The arc turns from one unit vector to another, z towards x, by up to half a turn.
template <class Visit>
void for_each_corner_round(Vec first, Vec last, double radius, const Visit& visit) {
  const Vec sum = first + last;
  const Vec middle = length(sum) > 1e-6 ? sum * (1 / length(sum)) : Vec{first.z, -first.x};
  const double cos = dot(first, middle);
  if (cos > 0.6 && (radius / cos) - radius <= corner_excess) {
    visit(middle * ((radius + corner_margin) / cos), middle, std::abs(cross(first, middle)));
    return;
  }
  for_each_corner_round(first, middle, radius, visit);
  for_each_corner_round(middle, last, radius, visit);
}

}  // namespace riposte
