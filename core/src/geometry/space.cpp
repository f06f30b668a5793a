#include "geometry/space.hpp"

#include <numbers>

#include "base/match.hpp"

namespace riposte {
namespace {

/// Searches along a line stop at this, in millimetres.
constexpr double line_precision = 1e-4;

Vec3 nearest_on_line(const SweptSphere& swept, Vec3 point) {
  const Vec3 along = swept.to - swept.from;
  const double squared = dot3(along, along);
  if (squared == 0) return swept.from;
  return swept.at(std::clamp(dot3(point - swept.from, along) / squared, 0.0, 1.0));
}

double signed_distance_to(const Prism& prism, Vec3 point) {
  const double aside = -depth(prism.footprint, point.flat());
  const double beyond = std::max(prism.low - point.y, point.y - prism.high);
  return length({std::max(aside, 0.0), std::max(beyond, 0.0)}) +
         std::min(std::max(aside, beyond), 0.0);
}

Vec3 nearest_point_of(const Prism& prism, Vec3 point) {
  const Slab& slab = prism.footprint;
  const Vec local = slab.turn.to_local(point.flat() - slab.center);
  const Vec core{std::clamp(local.x, -slab.half.x, slab.half.x),
                 std::clamp(local.z, -slab.half.z, slab.half.z)};
  const double out = length(local - core);
  const Vec inside = out > slab.radius ? core + (local - core) * (slab.radius / out) : local;
  return at_height(slab.center + slab.turn.to_world(inside),
                   std::clamp(point.y, prism.low, prism.high));
}

}  // namespace

double signed_distance(const Convex& shape, Vec3 point) {
  return match(
      shape, [&](const Prism& prism) { return signed_distance_to(prism, point); },
      [&](const SweptSphere& swept) {
        return length3(point - nearest_on_line(swept, point)) - swept.radius;
      });
}

Vec3 nearest_point(const Convex& shape, Vec3 point) {
  return match(
      shape, [&](const Prism& prism) { return nearest_point_of(prism, point); },
      [&](const SweptSphere& swept) {
        const Vec3 core = nearest_on_line(swept, point);
        const double out = length3(point - core);
        return out > swept.radius ? core + (point - core) * (swept.radius / out) : point;
      });
}

// The signed distance to a convex shape is convex along a line, so a golden-section search finds
// its least value.
Approach closest_approach(const SweptSphere& swept, const Convex& shape) {
  constexpr double golden = std::numbers::phi - 1;
  const auto sample = [&](double share) {
    return Approach{share, signed_distance(shape, swept.at(share)) - swept.radius};
  };
  const double span = length3(swept.to - swept.from);
  double low = 0;
  double high = 1;
  Approach near = sample(1 - golden);
  Approach further = sample(golden);
  while ((high - low) * span > line_precision) {
    if (near.gap <= further.gap) {
      high = further.share;
      further = near;
      near = sample(low + ((further.share - low) * golden));
    } else {
      low = near.share;
      near = further;
      further = sample(high - ((high - near.share) * golden));
    }
  }
  return near.gap <= further.gap ? near : further;
}

double first_contact(const SweptSphere& swept, const Convex& shape) {
  const Approach closest = closest_approach(swept, shape);
  // A line that runs along a face touches it all the way.
  const double touching = swept.radius + std::max(closest.gap + line_precision, 0.0);
  const double span = length3(swept.to - swept.from);
  double clear = 0;
  double contact = closest.share;
  while ((contact - clear) * span > line_precision) {
    const double middle = (clear + contact) / 2;
    (signed_distance(shape, swept.at(middle)) <= touching ? contact : clear) = middle;
  }
  return contact;
}

}  // namespace riposte
