// Distances in three dimensions, for rays, spheres and capsule bodies. In millimetres.
#pragma once

#include <variant>

#include "geometry/footprint.hpp"

namespace riposte {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  [[nodiscard]] Vec flat() const { return {x, z}; }
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
inline double dot3(Vec3 a, Vec3 b) { return (a.x * b.x) + (a.y * b.y) + (a.z * b.z); }
inline Vec3 cross3(Vec3 a, Vec3 b) {
  return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}
inline double length3(Vec3 a) { return std::sqrt(dot3(a, a)); }

inline Vec3 at_height(Vec flat, double y) { return {flat.x, y, flat.z}; }
inline Vec3 offset3(Position from, Position to) {
  return at_height(offset(from, to), real(to.y) - real(from.y));
}
inline double distance3(Position a, Position b) { return length3(offset3(a, b)); }
/// To the nearest millimetre.
inline Position shifted3(Position from, Vec3 way) {
  return raised(shifted(from, way.flat()), Length(static_cast<std::int32_t>(nearest_whole(way.y))));
}

/// The unit vector.
inline Vec3 direction_of(Rotation yaw, Angle pitch) {
  const Rotation up = rotation(pitch);
  return at_height(yaw.forward() * up.cos, up.sin);
}

/// All within a radius of a line: a ray, a sphere or a capsule body.
struct SweptSphere {
  Vec3 from;
  Vec3 to;
  double radius = 0;

  [[nodiscard]] Vec3 at(double share) const { return from + (to - from) * share; }
};

/// A footprint between two heights: every other body.
struct Prism {
  Slab footprint;
  double low = 0;
  double high = 0;
};

using Convex = std::variant<Prism, SweptSphere>;

/// Below 0 inside, by the distance to the surface.
double signed_distance(const Convex& shape, Vec3 point);
/// The point itself, if it is inside.
Vec3 nearest_point(const Convex& shape, Vec3 point);

/// Where along its line a swept sphere comes nearest to a shape, or goes deepest.
struct Approach {
  double share = 0;
  double gap = 0;  ///< Below 0 if they overlap.
};

Approach closest_approach(const SweptSphere& swept, const Convex& shape);
/// The share of its line at which it first touches the shape, or else comes nearest.
double first_contact(const SweptSphere& swept, const Convex& shape);

}  // namespace riposte
