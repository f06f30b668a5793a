#include "tools/review/outline.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/match.hpp"
#include "game_file/id_names.hpp"

namespace riposte::review {
namespace {

void add_arc(Ring& ring, Spot center, double radius, double from, double to) {
  constexpr int steps = 72;
  for (int i = 0; i <= steps; ++i) {
    const double yaw = from + ((to - from) * i / steps);
    ring.push_back({center.x + (radius * std::sin(yaw)), center.z + (radius * std::cos(yaw))});
  }
}

std::vector<Ring> fan(Length outer, Length inner, Angle angle) {
  std::vector<Ring> rings(angle == full_turn && inner > Length{} ? 2 : 1);
  add_arc(rings.front(), {}, in_metres(outer), -radians(angle) / 2, radians(angle) / 2);
  if (angle != full_turn || inner > Length{})
    add_arc(rings.back(), {}, in_metres(inner), radians(angle) / 2, -radians(angle) / 2);
  return rings;
}

std::vector<Ring> rectangle(double half_width, double back, double front) {
  return {{{-half_width, back}, {half_width, back}, {half_width, front}, {-half_width, front}}};
}

std::vector<Ring> in_world(std::vector<Ring> rings, Position at, Angle yaw) {
  const double sin = std::sin(radians(yaw));
  const double cos = std::cos(radians(yaw));
  for (Ring& ring : rings) {
    for (Spot& spot : ring) {
      spot = {spot_of(at).x + (spot.x * cos) + (spot.z * sin),
              spot_of(at).z + (spot.z * cos) - (spot.x * sin)};
    }
  }
  return rings;
}

std::vector<Ring> round_line(Spot to, Length radius) {
  return {stadium({}, to, in_metres(radius))};
}

}  // namespace

void Extent::hold(const Ring& ring) {
  for (const Spot spot : ring) {
    least = {std::min(least.x, spot.x), std::min(least.z, spot.z)};
    most = {std::max(most.x, spot.x), std::max(most.z, spot.z)};
  }
}

bool Extent::overlaps(const Ring& ring) const {
  Extent other;
  other.hold(ring);
  return least.x <= other.most.x && other.least.x <= most.x && least.z <= other.most.z &&
         other.least.z <= most.z;
}

Spot spot_of(Position at) { return {in_metres(at.x), in_metres(at.z)}; }
double radians(Angle angle) { return in_degrees(angle) * std::numbers::pi / 180; }

Ring stadium(Spot from, Spot to, double radius) {
  constexpr double quarter = std::numbers::pi / 2;
  const double yaw = std::atan2(to.x - from.x, to.z - from.z);
  Ring ring;
  add_arc(ring, to, radius, yaw - quarter, yaw + quarter);
  add_arc(ring, from, radius, yaw + quarter, yaw + (3 * quarter));
  return ring;
}

std::vector<Ring> outline_of(const Area& area) {
  const auto rings = match(
      area.shape, [](Circle c) { return fan(c.radius, c.inner_radius, full_turn); },
      [](Sector s) { return fan(s.radius, s.inner_radius, s.angle); },
      [](Triangle t) {
        const Spot tip{in_metres(t.side) * std::sin(radians(t.angle) / 2),
                       in_metres(t.side) * std::cos(radians(t.angle) / 2)};
        return std::vector<Ring>{{{}, tip, {-tip.x, tip.z}}};
      },
      [](Rect r) { return rectangle(in_metres(r.width) / 2, 0, in_metres(r.length)); },
      [](Capsule c) { return round_line({0, in_metres(c.length)}, c.radius); },
      [&](Ray r) {
        return round_line({0, in_metres(r.length) * std::cos(radians(area.pitch))}, r.radius);
      },
      [](Sphere s) { return fan(s.radius, {}, full_turn); },
      [](const Polygon& polygon) {
        Ring ring;
        for (const Corner corner : polygon.points)
          ring.push_back({in_metres(corner.right), in_metres(corner.forward)});
        return std::vector<Ring>{ring};
      });
  return in_world(rings, area.at, area.yaw);
}

std::vector<Ring> outline_of(const Body& body) {
  const auto rings = match(
      body.shape, [](Point) { return fan(Length{60}, {}, full_turn); },
      [](Cylinder cylinder) { return fan(cylinder.radius, {}, full_turn); },
      [](CapsuleBody capsule) { return round_line(spot_of(capsule.to), capsule.radius); },
      [](Box box) {
        return rectangle(in_metres(box.x) / 2, -in_metres(box.z) / 2, in_metres(box.z) / 2);
      });
  return in_world(rings, body.at, body.yaw);
}

}  // namespace riposte::review
