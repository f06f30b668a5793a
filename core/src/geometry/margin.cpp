// How deep in an area a body lies.
#include <limits>

#include "geometry/body.hpp"
#include "geometry/placed_area.hpp"

namespace riposte {
namespace {

// These are from a point inside the shape to its nearest edge.

double depth(const Fan& fan, Vec point) {
  const double range = length(point);
  double least = fan.inner > 0 ? std::min(fan.outer - range, range - fan.inner) : fan.outer - range;
  const bool whole_turn = fan.edge.x == 0 && fan.edge.z < 0;
  if (!whole_turn) {
    least = std::min(least, distance(Segment{fan.edge * fan.inner, fan.edge * fan.outer},
                                     {std::abs(point.x), point.z}));
  }
  return least;
}

double depth(const Wedge& wedge, Vec point) {
  return std::min(distance(Segment{{}, wedge.tip}, {std::abs(point.x), point.z}),
                  wedge.tip.z - point.z);
}

double depth(const Outline& outline, Vec point) {
  double least = std::numeric_limits<double>::infinity();
  Vec from = to_vec(outline.points.back());
  for (const Corner corner : outline.points) {
    least = std::min(least, distance(Segment{from, to_vec(corner)}, point));
    from = to_vec(corner);
  }
  return least;
}

}  // namespace

double PlacedArea::margin(const Body& body) const {
  const Verdict verdict = judge(body);
  if (!verdict.hit) return -distance_of(verdict);
  if (is_spatial(area_->shape))
    return std::max(-closest_approach(swept_sphere(), convex_seen(body)).gap, 0.0);
  const auto inside = [&](Vec point) {
    return std::visit(
        [&](const auto& shape) {
          const double gap = distance(shape, point);
          return gap > 0 ? -gap : depth(shape, point);
        },
        footprint_);
  };
  const Vec center = turn_.to_local(offset(pose_.at, body.at));
  if (area_->test == HitTest::center) return std::max(inside(center), 0.0);
  if (const auto* capsule = std::get_if<CapsuleBody>(&body.shape)) {
    const SweptSphere line = swept_sphere_of(*capsule, body, pose_);
    const double deepest = std::max(inside(line.from.flat()), inside(line.to.flat()));
    // A band may hold only a sliver of it.
    return area_->height ? 0 : std::max(deepest + line.radius, 0.0);
  }
  const Slab slab = upright_body_of(body, center, pose_.yaw).footprint;
  double most = inside(center) + slab.radius + std::min(slab.half.x, slab.half.z);
  for (const Vec corner : {slab.half, Vec{slab.half.x, -slab.half.z}}) {
    most = std::max({most, inside(center + slab.turn.to_world(corner)),
                     inside(center - slab.turn.to_world(corner))});
  }
  return std::max(most, 0.0);
}

double margin(const Area& area, const Body& body) { return PlacedArea(area).margin(body); }

}  // namespace riposte
