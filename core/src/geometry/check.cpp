// Finds the flaws of areas and bodies.
#include <algorithm>
#include <span>

#include "base/flaws.hpp"
#include "base/match.hpp"
#include "geometry/placed_area.hpp"
#include "riposte/geometry.hpp"

namespace riposte {
namespace {

constexpr Length longest_capsule = 10'000_m;
constexpr const char* too_large = "must be at most 1,000 km";

void check_size(Flaws& flaws, const char* field, Length size) {
  flaws.require(size >= Length{}, field, "must not be negative");
  flaws.require(size <= max_size, field, too_large);
}

void check_extent(Flaws& flaws, const char* field, Length size) {
  flaws.require(size > Length{}, field, "must be at least 1 mm");
  flaws.require(size <= max_size, field, too_large);
}

void check_radii(Flaws& flaws, Length radius, Length inner) {
  check_extent(flaws, "radius", radius);
  check_size(flaws, "inner_radius", inner);
  flaws.require(inner < radius || radius <= Length{}, "inner_radius",
                "must be less than the radius");
}

struct Increment {
  std::int64_t right;
  std::int64_t forward;
};

Increment step(Corner from, Corner to) {
  return {std::int64_t{to.right.count} - from.right.count,
          std::int64_t{to.forward.count} - from.forward.count};
}

/// -1, 0 or 1 for the side of the line from `a` to `b` on which `point` lies. Exact.
int side(Corner a, Corner b, Corner point) {
  const Increment line = step(a, b);
  const Increment way = step(a, point);
  const std::int64_t area = (line.right * way.forward) - (line.forward * way.right);
  return static_cast<int>(area > 0) - static_cast<int>(area < 0);
}

bool lies_on(Corner a, Corner b, Corner point) {
  const Increment to_a = step(point, a);
  const Increment to_b = step(point, b);
  return side(a, b, point) == 0 && (to_a.right * to_b.right) + (to_a.forward * to_b.forward) <= 0;
}

/// No corner lies on an edge other than its own two, and no two edges cross.
bool is_simple(std::span<const Corner> points) {
  const std::size_t count = points.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Corner a = points[i];
    const Corner b = points[(i + 1) % count];
    for (std::size_t j = i + 2; j < i + count; ++j) {
      const Corner c = points[j % count];
      const Corner d = points[(j + 1) % count];
      if (lies_on(a, b, c)) return false;
      if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0) return false;
    }
  }
  return true;
}

void check_polygon(Flaws& flaws, std::span<const Corner> points) {
  const auto fits = [](Corner corner) { return in_world({corner.right, {}, corner.forward}); };
  if (points.size() < 3 || points.size() > max_polygon_points) {
    flaws.add("points", "must be 3 to " + std::to_string(max_polygon_points) + " different points");
  } else if (!std::ranges::all_of(points, fits)) {
    flaws.add("points", "must lie within 1,000 km of the origin");
  } else if (!is_simple(points)) {
    flaws.add("points", "must not cross or touch itself; list the corners in order round the edge");
  }
}

void check_shape(Flaws& flaws, const AreaShape& shape) {
  match(
      shape, [&](const Circle& circle) { check_radii(flaws, circle.radius, circle.inner_radius); },
      [&](const Sector& sector) {
        check_radii(flaws, sector.radius, sector.inner_radius);
        flaws.require(sector.angle > Angle{} && sector.angle <= full_turn, "angle",
                      "must be more than 0 and at most 360 degrees");
      },
      [&](const Triangle& triangle) {
        check_extent(flaws, "side", triangle.side);
        flaws.require(triangle.angle > Angle{} && triangle.angle < half_turn, "angle",
                      "must be more than 0 and less than 180 degrees");
      },
      [&](const Rect& rect) {
        check_extent(flaws, "length", rect.length);
        check_extent(flaws, "width", rect.width);
      },
      // With no length it is a circle, and with no radius a ray.
      [&](const Capsule& capsule) {
        check_size(flaws, "length", capsule.length);
        check_size(flaws, "radius", capsule.radius);
      },
      [&](const Polygon& polygon) { check_polygon(flaws, polygon.points); },
      [&](const Ray& ray) {
        check_extent(flaws, "length", ray.length);
        check_size(flaws, "radius", ray.radius);
      },
      [&](const Sphere& sphere) { check_size(flaws, "radius", sphere.radius); });
}

}  // namespace

std::vector<Flaw> check(const Area& area) {
  Flaws flaws;
  check_shape(flaws, area.shape);
  flaws.require_in_world("at", area.at);
  flaws.require(!area.height || area.height->low <= area.height->high, "height",
                "must be [low, high], with low no more than high");
  if (is_spatial(area.shape)) {
    flaws.require(!area.height, "height", "does not go with a ray or a sphere");
    flaws.require(-90_deg <= area.pitch && area.pitch <= 90_deg, "pitch",
                  "must be -90 to 90 degrees");
  } else {
    flaws.require(-90_deg < area.pitch && area.pitch < 90_deg, "pitch",
                  "must be between -90 and 90 degrees");
  }
  return flaws.take();
}

std::vector<Flaw> check(const Body& body) {
  Flaws flaws;
  match(
      body.shape, [](Point) {},
      [&](Cylinder cylinder) {
        check_size(flaws, "radius", cylinder.radius);
        check_size(flaws, "height", cylinder.height);
      },
      [&](Box box) {
        const auto [least, most] = std::minmax({box.x, box.y, box.z});
        check_size(flaws, "size", least < Length{} ? least : most);
      },
      [&](CapsuleBody capsule) {
        flaws.require(Length{} <= capsule.radius && capsule.radius <= longest_capsule, "radius",
                      "must be 0 to 10 km");
        flaws.require(distance3({}, capsule.to) <= real(longest_capsule), "to",
                      R"(must be within 10 km of "at")");
      });
  flaws.require_in_world("at", body.at);
  return flaws.take();
}

}  // namespace riposte
