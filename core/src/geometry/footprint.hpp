// The ground shapes to which every area and body reduces, and the distances between them.
// Each distance is 0 where the two shapes overlap.
#pragma once

#include <span>
#include <variant>

#include "geometry/plane.hpp"
#include "riposte/geometry.hpp"

namespace riposte {

/// A circle, ring or sector, round the origin and facing forward.
struct Fan {
  double inner = 0;
  double outer = 0;
  Vec edge;  ///< The unit vector along its right edge.
};

/// A rectangle grown by a radius: a rect, a capsule, and the footprint of every body.
struct Slab {
  Vec center;
  Vec half;
  double radius = 0;
  Rotation turn;
};

/// A triangle with its apex at the origin, facing forward.
struct Wedge {
  Vec tip;  ///< Its right corner.
};

/// A polygon, whose points it borrows.
struct Outline {
  std::span<const Corner> points;
};

using Footprint = std::variant<Fan, Slab, Wedge, Outline>;

double distance(const Fan& fan, Vec point);
double distance(const Slab& slab, Vec point);
double distance(const Wedge& wedge, Vec point);
double distance(const Outline& outline, Vec point);

double distance(const Fan& fan, const Slab& body);
double distance(const Slab& slab, const Slab& body);
double distance(const Wedge& wedge, const Slab& body);
double distance(const Outline& outline, const Slab& body);

/// From a point to the slab's edge. Below 0 outside.
inline double depth(const Slab& slab, Vec point) {
  const Vec local = slab.turn.to_local(point - slab.center);
  const Vec out{std::abs(local.x) - slab.half.x, std::abs(local.z) - slab.half.z};
  return slab.radius - length({std::max(out.x, 0.0), std::max(out.z, 0.0)}) -
         std::min(std::max(out.x, out.z), 0.0);
}

/// All within a radius of a segment.
inline Slab slab_round(const Segment& line, double radius) {
  const Vec half = (line.to - line.from) * 0.5;
  const double size = length(half);
  const Rotation turn = size > 0 ? Rotation{half.x / size, half.z / size} : Rotation{};
  return {line.from + half, {0, size}, radius, turn};
}

inline Vec to_vec(Corner corner) { return {real(corner.right), real(corner.forward)}; }

}  // namespace riposte
