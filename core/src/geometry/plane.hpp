// Vectors and rotations on the ground plane, in millimetres, in double precision.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/rounding.hpp"
#include "riposte/units.hpp"

namespace riposte {

struct Vec {
  double x = 0;
  double z = 0;
};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.z + b.z}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.z - b.z}; }
inline Vec operator*(Vec a, double scale) { return {a.x * scale, a.z * scale}; }
inline double dot(Vec a, Vec b) { return (a.x * b.x) + (a.z * b.z); }
inline double cross(Vec a, Vec b) { return (a.x * b.z) - (a.z * b.x); }

// Not std::hypot, whose last bit differs between C libraries. A square root's does not.
inline double length(Vec a) { return std::sqrt(dot(a, a)); }

inline double real(Length value) { return value.count; }

/// Exact, which is why a verdict is the same anywhere in the world.
inline Vec offset(Position from, Position to) {
  return {real(to.x) - real(from.x), real(to.z) - real(from.z)};
}

/// To the nearest millimetre.
inline Position shifted(Position from, Vec way) {
  const auto whole = [](double value) {
    return Length(static_cast<std::int32_t>(nearest_whole(value)));
  };
  return {from.x + whole(way.x), from.y, from.z + whole(way.z)};
}

inline Position raised(Position from, Length height) { return {from.x, from.y + height, from.z}; }

struct Segment {
  Vec from;
  Vec to;
};

inline Vec closest_point(const Segment& segment, Vec point) {
  const Vec along = segment.to - segment.from;
  const double squared = dot(along, along);
  if (squared == 0) return segment.from;
  return segment.from + along * std::clamp(dot(point - segment.from, along) / squared, 0.0, 1.0);
}

/// Of the segment's point that is nearest to that one.
inline double share_along(const Segment& segment, Vec point) {
  const Vec along = segment.to - segment.from;
  const double squared = dot(along, along);
  return squared == 0 ? 0 : std::clamp(dot(point - segment.from, along) / squared, 0.0, 1.0);
}

inline double distance(const Segment& segment, Vec point) {
  return length(point - closest_point(segment, point));
}

/// The point of `a` that is nearest to `b`.
inline Vec closest_to_segment(const Segment& a, const Segment& b) {
  const Vec along = a.to - a.from;
  const Vec across = b.to - b.from;
  const double from = cross(across, a.from - b.from);
  const double to = cross(across, a.to - b.from);
  if (from * to < 0 && cross(along, b.from - a.from) * cross(along, b.to - a.from) < 0)
    return a.from + along * (from / (from - to));
  return std::ranges::min({a.from, a.to, closest_point(a, b.from), closest_point(a, b.to)}, {},
                          [&](Vec point) { return distance(b, point); });
}

/// No more than the distance between two segments: the gap from `a`'s whole line to `b`.
inline double gap_from_line(const Segment& a, const Segment& b) {
  const Vec along = a.to - a.from;
  const double from = cross(along, b.from - a.from);
  const double to = cross(along, b.to - a.from);
  return from * to > 0 ? std::min(std::abs(from), std::abs(to)) / length(along) : 0;
}

/// A yaw. In its local frame x is to the right and z is forward.
struct Rotation {
  double sin = 0;
  double cos = 1;

  [[nodiscard]] Vec forward() const { return {sin, cos}; }
  [[nodiscard]] Vec to_local(Vec v) const {
    return {(v.x * cos) - (v.z * sin), (v.x * sin) + (v.z * cos)};
  }
  [[nodiscard]] Vec to_world(Vec v) const {
    return {(v.x * cos) + (v.z * sin), (v.z * cos) - (v.x * sin)};
  }
};

/// The same bits on every platform, and exact at quarter turns.
Rotation rotation(Angle yaw);
/// Half of a width from 0 to a full turn. An odd width loses nothing.
Rotation half_rotation(Angle width);

}  // namespace riposte
