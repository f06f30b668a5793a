#include "geometry/footprint.hpp"

#include <array>
#include <limits>

namespace riposte {
namespace {

constexpr double far = std::numeric_limits<double>::infinity();

Vec mirrored(Vec point) { return {-point.x, point.z}; }
Vec folded(Vec point) { return {std::abs(point.x), point.z}; }

Vec to_local(const Slab& slab, Vec point) { return slab.turn.to_local(point - slab.center); }

std::array<Segment, 4> edges(const Slab& box) {
  const Vec right = box.turn.to_world({box.half.x, 0});
  const Vec forward = box.turn.to_world({0, box.half.z});
  const Vec a = box.center + right + forward;
  const Vec b = box.center + right - forward;
  const Vec c = box.center - right - forward;
  const Vec d = box.center - right + forward;
  return {{{a, b}, {b, c}, {c, d}, {d, a}}};
}

/// From the rectangle alone, without its radius.
double core_distance(const Slab& box, Vec point) {
  const Vec local = to_local(box, point);
  return length({std::max(std::abs(local.x) - box.half.x, 0.0),
                 std::max(std::abs(local.z) - box.half.z, 0.0)});
}

/// No axis of the box, nor the segment's normal, separates them.
bool crosses(const Slab& box, const Segment& segment) {
  const Vec from = to_local(box, segment.from);
  const Vec half = (to_local(box, segment.to) - from) * 0.5;
  const Vec middle = from + half;
  return std::abs(middle.x) <= box.half.x + std::abs(half.x) &&
         std::abs(middle.z) <= box.half.z + std::abs(half.z) &&
         std::abs(cross(middle, half)) <=
             (box.half.x * std::abs(half.z)) + (box.half.z * std::abs(half.x));
}

double core_distance(const Slab& box, const Segment& segment) {
  if (crosses(box, segment)) return 0;
  double least = std::min(core_distance(box, segment.from), core_distance(box, segment.to));
  for (const Segment& edge : edges(box)) least = std::min(least, distance(segment, edge.from));
  return least;
}

/// To the rectangle's edges only: a box wholly inside the shape is the caller's case.
double edge_distance(const Slab& slab, const Slab& box) {
  double least = far;
  for (const Segment& edge : edges(slab)) least = std::min(least, core_distance(box, edge));
  return least - slab.radius;
}

double edge_distance(const Wedge& wedge, const Slab& box) {
  const Vec left = mirrored(wedge.tip);
  return std::min({core_distance(box, {{}, wedge.tip}), core_distance(box, {{}, left}),
                   core_distance(box, {left, wedge.tip})});
}

double edge_distance(const Outline& outline, const Slab& box) {
  double least = far;
  Vec from = to_vec(outline.points.back());
  for (const Corner corner : outline.points) {
    least = std::min(least, core_distance(box, {from, to_vec(corner)}));
    from = to_vec(corner);
  }
  return least;
}

/// From the fan to the places where a segment crosses one of its two circles.
double crossing_distance(const Fan& fan, double radius, const Segment& segment) {
  const double size = length(segment.to - segment.from);
  if (size == 0) return far;
  const Vec along = (segment.to - segment.from) * (1 / size);
  const double aside = std::abs(cross(segment.from, along));
  if (aside > radius) return far;
  const double foot = -dot(segment.from, along);
  const double chord = std::sqrt((radius - aside) * (radius + aside));
  const auto at = [&](double run) { return segment.from + along * std::clamp(run, 0.0, size); };
  return std::min(distance(fan, at(foot - chord)), distance(fan, at(foot + chord)));
}

double edge_distance(const Fan& fan, const Slab& box) {
  const Segment right{fan.edge * fan.inner, fan.edge * fan.outer};
  double least = std::min(core_distance(box, right),
                          core_distance(box, {mirrored(right.from), mirrored(right.to)}));
  // A segment comes nearest to the inside of an arc at one of its own ends, where it passes
  // nearest to the arc's centre, or where it crosses the arc.
  for (const Segment& edge : edges(box)) {
    least = std::min({least, distance(fan, edge.from), distance(fan, closest_point(edge, {})),
                      crossing_distance(fan, fan.outer, edge),
                      crossing_distance(fan, fan.inner, edge)});
  }
  return least;
}

template <class Shape>
double body_distance(const Shape& shape, const Slab& body) {
  double gap = distance(shape, body.center);
  const bool round = body.half.x == 0 && body.half.z == 0;
  if (!round && gap > 0) gap = std::min(gap, edge_distance(shape, body));
  return std::max(gap - body.radius, 0.0);
}

}  // namespace

double distance(const Fan& fan, Vec point) {
  point = folded(point);
  if (cross(point, fan.edge) > 0) {
    return distance(Segment{fan.edge * fan.inner, fan.edge * fan.outer}, point);
  }
  const double range = length(point);
  return std::max({range - fan.outer, fan.inner - range, 0.0});
}

double distance(const Slab& slab, Vec point) {
  return std::max(core_distance(slab, point) - slab.radius, 0.0);
}

double distance(const Wedge& wedge, Vec point) {
  point = folded(point);
  if (cross(point, wedge.tip) <= 0 && point.z <= wedge.tip.z) return 0;
  const Vec past_base{std::max(point.x - wedge.tip.x, 0.0), point.z - wedge.tip.z};
  return std::min(distance(Segment{{}, wedge.tip}, point), length(past_base));
}

double distance(const Outline& outline, Vec point) {
  double least = far;
  bool inside = false;
  Vec from = to_vec(outline.points.back());
  for (const Corner corner : outline.points) {
    const Vec to = to_vec(corner);
    const bool straddles = (from.z > point.z) != (to.z > point.z);
    if (straddles && (cross(to - from, point - from) > 0) == (to.z > from.z)) inside = !inside;
    least = std::min(least, distance(Segment{from, to}, point));
    from = to;
  }
  return inside ? 0 : least;
}

double distance(const Fan& fan, const Slab& body) { return body_distance(fan, body); }
double distance(const Slab& slab, const Slab& body) { return body_distance(slab, body); }
double distance(const Wedge& wedge, const Slab& body) { return body_distance(wedge, body); }
double distance(const Outline& outline, const Slab& body) { return body_distance(outline, body); }

}  // namespace riposte
