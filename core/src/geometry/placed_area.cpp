#include "geometry/placed_area.hpp"

#include <limits>

#include "base/match.hpp"
#include "geometry/body.hpp"

namespace riposte {
namespace {

Footprint footprint_of(const AreaShape& shape) {
  return match(
      shape,
      [](const Circle& circle) -> Footprint {
        return Fan{real(circle.inner_radius), real(circle.radius), {0, -1}};
      },
      [](const Sector& sector) -> Footprint {
        return Fan{real(sector.inner_radius), real(sector.radius),
                   half_rotation(sector.angle).forward()};
      },
      [](const Triangle& triangle) -> Footprint {
        return Wedge{half_rotation(triangle.angle).forward() * real(triangle.side)};
      },
      [](const Rect& rect) -> Footprint {
        const double middle = real(rect.length) / 2;
        return Slab{.center = {0, middle}, .half = {real(rect.width) / 2, middle}};
      },
      [](const Capsule& capsule) -> Footprint {
        const double middle = real(capsule.length) / 2;
        return Slab{.center = {0, middle}, .half = {0, middle}, .radius = real(capsule.radius)};
      },
      [](const Polygon& polygon) -> Footprint { return Outline{polygon.points}; });
}

/// How far a footprint reaches in a direction, given as a unit vector in its own frame.
double reach(const Fan& fan, Vec way) {
  way.x = std::abs(way.x);
  // Without a branch, which a random yaw would defeat.
  const double along = std::max(dot(way, fan.edge), std::copysign(1.0, cross(fan.edge, way)));
  return std::max(along * fan.inner, along * fan.outer);
}

double reach(const Slab& slab, Vec way) {
  return dot(way, slab.center) + dot({std::abs(way.x), std::abs(way.z)}, slab.half) + slab.radius;
}

double reach(const Wedge& wedge, Vec way) {
  return std::max(dot({std::abs(way.x), way.z}, wedge.tip), 0.0);
}

double reach(const Outline& outline, Vec way) {
  double most = std::numeric_limits<double>::lowest();
  for (const Corner corner : outline.points) most = std::max(most, dot(way, to_vec(corner)));
  return most;
}

Bounds bounds_of(const Footprint& footprint, Position at, Rotation turn) {
  const Vec east{turn.cos, turn.sin};
  const Vec north{-turn.sin, turn.cos};
  return std::visit(
      [&](const auto& shape) {
        // The 2 mm cover the fraction cut off, and the touching gap.
        const auto towards = [&](Vec way) {
          return static_cast<std::int64_t>(reach(shape, way)) + 2;
        };
        return Bounds{at.x.count - towards(east * -1), at.z.count - towards(north * -1),
                      at.x.count + towards(east), at.z.count + towards(north)};
      },
      footprint);
}

}  // namespace

PlacedArea::PlacedArea(const Area& area, Pose pose)
    : area_(&area),
      pose_(pose),
      turn_(rotation(pose.yaw)),
      footprint_(footprint_of(area.shape)),
      bounds_(bounds_of(footprint_, pose.at, turn_)) {
  if (area.pitch != Angle{}) {
    const Rotation pitch = rotation(area.pitch);
    slope_ = pitch.sin / pitch.cos;
  }
}

Verdict PlacedArea::judge(const Body& body) const {
  const Vec center = turn_.to_local(offset(pose_.at, body.at));
  const Solid solid =
      area_->test == HitTest::center ? Solid{{center}} : solid_of(body, center, pose_.yaw);
  const double gap =
      std::visit([&](const auto& shape) { return distance(shape, solid.footprint); }, footprint_);
  if (!area_->height) return verdict_of(gap, 0);

  const double feet = real(body.at.y) - real(pose_.at.y) - (center.z * slope_);
  return verdict_of(gap, std::max(feet - real(area_->height->high),
                                  real(area_->height->low) - (feet + solid.height)));
}

Verdict judge(const Area& area, const Body& body) { return PlacedArea(area).judge(body); }

}  // namespace riposte
