// Areas, bodies, and the exact verdict on whether they touch. None of it needs a world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "riposte/units.hpp"

namespace riposte {

/// A disc round the origin, or a ring.
struct Circle {
  Length radius;
  Length inner_radius;
};

/// A fan centred on the yaw. `angle` is its full width.
struct Sector {
  Length radius;
  Angle angle;
  Length inner_radius;
};

/// Apex at the origin, with `angle` between two sides of length `side`.
struct Triangle {
  Length side;
  Angle angle;
};

/// Starts at the origin and runs `length` forward.
struct Rect {
  Length length;
  Length width;
};

/// Everything within `radius` of the segment that runs `length` forward.
struct Capsule {
  Length length;
  Length radius;
};

struct Corner {
  Length right;
  Length forward;
  bool operator==(const Corner&) const = default;
};

/// Simple, convex or not, in either winding.
struct Polygon {
  std::vector<Corner> points;
};

/// Everything within `radius` of the line that runs `length` along the area's yaw and pitch.
struct Ray {
  Length length;
  Length radius;
};

/// Round the origin.
struct Sphere {
  Length radius;
};

using AreaShape = std::variant<Circle, Sector, Triangle, Rect, Capsule, Polygon, Ray, Sphere>;

/// Heights relative to an area's origin, both ends included.
struct HeightBand {
  Length low;
  Length high;
};

enum class HitTest : std::uint8_t {
  any,     ///< Touching any part of the body is a hit.
  center,  ///< The area must contain the body's `at`.
};

struct Area {
  AreaShape shape;
  Position at;
  Angle yaw;
  std::optional<HeightBand> height;  ///< Unbounded if empty. A ray or a sphere has none.
  Angle pitch;  ///< Up is positive. A ray or a band climbs at it along the yaw.
  HitTest test = HitTest::any;
};

struct Point {};

struct Cylinder {
  Length radius;
  Length height;
};

/// Upright, with its full size along each of its own axes.
struct Box {
  Length x;
  Length y;
  Length z;
};

/// Everything within `radius` of the line from the body's `at` to `to`.
struct CapsuleBody {
  Length radius;
  Position to;  ///< Right, up and forward of `at`. It turns with the body's yaw.
};

using BodyShape = std::variant<Point, Cylinder, Box, CapsuleBody>;

struct Body {
  BodyShape shape;
  Position at;  ///< The centre of its base, or one end of a capsule's line.
  Angle yaw;
};

/// Gaps are in millimetres. One of `touching_gap` or less counts as touching, and is given as 0.
/// With a ray, a sphere or a capsule body, `gap` is the straight distance and `gap_y` is 0.
struct Verdict {
  bool hit = false;
  double gap = 0;    ///< Along the ground.
  double gap_y = 0;  ///< Vertical.
  bool operator==(const Verdict&) const = default;
};

inline constexpr double touching_gap = 0.5;
inline constexpr Length max_size = max_coordinate;
inline constexpr std::size_t max_polygon_points = 256;

/// Something that makes no sense, such as {"radius", "must be more than 0"}.
struct Flaw {
  std::string field;
  std::string problem;
};

[[nodiscard]] std::vector<Flaw> check(const Area& area);
[[nodiscard]] std::vector<Flaw> check(const Body& body);

/// The arguments must be free of flaws.
[[nodiscard]] Verdict judge(const Area& area, const Body& body);
[[nodiscard]] Verdict judge(const Body& first, const Body& second);

/// In millimetres. For a miss it is below 0, by the distance between the two. For a hit, the body
/// would have to move at least that far to be missed; for a flat area, along the ground.
[[nodiscard]] double margin(const Area& area, const Body& body);

/// The point of the body that a ray first touches, or that is nearest to a sphere's centre. Empty
/// for a miss, and for any other area.
[[nodiscard]] std::optional<Position> impact(const Area& area, const Body& body);

/// The yaw that faces from one place to another; 0 if one is straight above the other.
[[nodiscard]] Angle bearing(Position from, Position to);
/// The pitch from one place to another, from -90 to 90 degrees.
[[nodiscard]] Angle elevation(Position from, Position to);

}  // namespace riposte
