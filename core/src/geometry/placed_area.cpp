#include "geometry/placed_area.hpp"

#include <limits>

#include "base/match.hpp"
#include "geometry/body.hpp"

namespace riposte {
namespace {

Footprint footprint_of(const Area& area) {
  return match(
      area.shape,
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
      [](const Polygon& polygon) -> Footprint { return Outline{polygon.points}; },
      [&](const Ray& ray) -> Footprint {
        const double middle = real(ray.length) * rotation(area.pitch).cos / 2;
        return Slab{.center = {0, middle}, .half = {0, middle}, .radius = real(ray.radius)};
      },
      [](const Sphere& sphere) -> Footprint { return Fan{0, real(sphere.radius), {0, -1}}; });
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
      footprint_(footprint_of(area)),
      bounds_(bounds_of(footprint_, pose.at, turn_)) {
  if (area.pitch != Angle{} && area.height) {
    const Rotation pitch = rotation(area.pitch);
    slope_ = pitch.sin / pitch.cos;
  }
}

SweptSphere PlacedArea::swept_sphere() const {
  if (const auto* ray = std::get_if<Ray>(&area_->shape))
    return {{}, direction_of({}, area_->pitch) * real(ray->length), real(ray->radius)};
  return {{}, {}, real(std::get<Sphere>(area_->shape).radius)};
}

Convex PlacedArea::convex_seen(const Body& body) const {
  return convex_of(area_->test == HitTest::center ? Body{.at = body.at} : body, pose_);
}

// A footprint need not be convex, so this halves the capsule's line again and again, and drops each
// part that cannot come nearer than the best point so far.
double PlacedArea::gap_to_capsule(const SweptSphere& capsule) const {
  constexpr double precision = 0.01;
  const auto least_gap = [&](Vec3 from, Vec3 to) {
    const Slab line = slab_round({from.flat(), to.flat()}, 0);
    const double aside =
        std::visit([&](const auto& shape) { return distance(shape, line); }, footprint_);
    if (!area_->height) return aside;
    const auto [low, high] = std::minmax({from.y - (from.z * slope_), to.y - (to.z * slope_)});
    return length(
        {aside, std::max({low - real(area_->height->high), real(area_->height->low) - high, 0.0})});
  };
  if (!area_->height) return least_gap(capsule.from, capsule.to) - capsule.radius;
  double best = least_gap(capsule.from, capsule.from);
  for (std::vector<SweptSphere> parts{capsule}; !parts.empty();) {
    const SweptSphere part = parts.back();
    parts.pop_back();
    if (least_gap(part.from, part.to) > best - precision) continue;
    const Vec3 middle = part.at(0.5);
    best = std::min(best, least_gap(middle, middle));
    if (length3(part.to - part.from) < precision) continue;
    parts.push_back({part.from, middle});
    parts.push_back({middle, part.to});
  }
  return best - capsule.radius;
}

RayContact PlacedArea::contact(const Body& body) const {
  const SweptSphere swept = swept_sphere();
  const Convex shape = convex_seen(body);
  const Vec3 touch = swept.at(first_contact(swept, shape));
  const auto in_the_world = [&](Vec3 local) {
    return shifted3(pose_.at, at_height(turn_.to_world(local.flat()), local.y));
  };
  return {length3(touch), in_the_world(touch), in_the_world(nearest_point(shape, touch))};
}

Verdict PlacedArea::judge(const Body& body) const {
  if (is_spatial(area_->shape)) [[unlikely]]
    return verdict_of(closest_approach(swept_sphere(), convex_seen(body)).gap, 0);
  if (is_capsule(body) && area_->test == HitTest::any) [[unlikely]]
    return verdict_of(gap_to_capsule(std::get<SweptSphere>(convex_seen(body))), 0);
  const Vec center = turn_.to_local(offset(pose_.at, body.at));
  const UprightBody solid = area_->test == HitTest::center
                                ? UprightBody{{center}}
                                : upright_body_of(body, center, pose_.yaw);
  const double gap =
      std::visit([&](const auto& shape) { return distance(shape, solid.footprint); }, footprint_);
  if (!area_->height) return verdict_of(gap, 0);

  const double feet = real(body.at.y) - real(pose_.at.y) - (center.z * slope_);
  return verdict_of(gap, std::max(feet - real(area_->height->high),
                                  real(area_->height->low) - (feet + solid.height)));
}

Verdict judge(const Area& area, const Body& body) { return PlacedArea(area).judge(body); }

std::optional<Position> impact(const Area& area, const Body& body) {
  const PlacedArea placed(area);
  if (!is_spatial(area.shape) || !placed.judge(body).hit) return std::nullopt;
  return placed.contact(body).on_body;
}

}  // namespace riposte
