#include "tools/review/side_view.hpp"

#include <algorithm>
#include <cmath>

#include "base/match.hpp"
#include "game_file/id_names.hpp"
#include "riposte/map_data.hpp"
#include "tools/review/heights.hpp"

namespace riposte::review {
namespace {

/// An upright plane.
class Section {
 public:
  Section(Position origin, Angle yaw)
      : origin_(spot_of(origin)), way_{std::sin(radians(yaw)), std::cos(radians(yaw))} {}

  [[nodiscard]] double along(Spot spot) const {
    return ((spot.x - origin_.x) * way_.x) + ((spot.z - origin_.z) * way_.z);
  }
  [[nodiscard]] double aside(Spot spot) const {
    return ((spot.x - origin_.x) * way_.z) - ((spot.z - origin_.z) * way_.x);
  }
  [[nodiscard]] Spot place(Position at) const { return {along(spot_of(at)), in_metres(at.y)}; }

  /// Where it crosses the sides of a polygon, whose corners are at those heights or else at 0.
  [[nodiscard]] Ring crossings(const Ring& ring, std::span<const double> heights = {}) const {
    Ring found;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const std::size_t next = (i + 1) % ring.size();
      const double from = aside(ring[i]);
      const double to = aside(ring[next]);
      if ((from < 0) == (to < 0)) continue;
      const double share = from / (from - to);
      found.push_back({std::lerp(along(ring[i]), along(ring[next]), share),
                       heights.empty() ? 0 : std::lerp(heights[i], heights[next], share)});
    }
    return found;
  }

  /// Of a footprint between two heights, which climb at that slope from the origin.
  [[nodiscard]] Ring silhouette(const Ring& footprint, double low, double high,
                                double slope = 0) const {
    const auto [first, last] =
        std::ranges::minmax(footprint, {}, [&](Spot spot) { return along(spot); });
    const double from = along(first);
    const double to = along(last);
    return {{from, low + (from * slope)},
            {to, low + (to * slope)},
            {to, high + (to * slope)},
            {from, high + (from * slope)}};
  }

 private:
  Spot origin_;
  Spot way_;
};

Ring silhouette_of(const Body& body, const Section& section) {
  const Spot at = section.place(body.at);
  const auto upright = [&](Length height) {
    return section.silhouette(outline_of(body).front(), at.z, at.z + in_metres(height));
  };
  return match(
      body.shape, [&](Point) { return stadium(at, at, 0.06); },
      [&](Cylinder cylinder) { return upright(cylinder.height); },
      [&](Box box) { return upright(box.y); },
      [&](CapsuleBody capsule) {
        const Position to = carried(Pose{capsule.to}, {body.at, body.yaw}).at;
        return stadium(at, section.place(to), in_metres(capsule.radius));
      });
}

/// One that is unbounded is drawn as high as `around`.
Ring silhouette_of(const Area& area, const Section& section, const Extent& around) {
  const Spot at = section.place(area.at);
  if (const auto* sphere = std::get_if<Sphere>(&area.shape))
    return stadium(at, at, in_metres(sphere->radius));
  const Spot from = spot_of(area.at);
  const double facing =
      section.along({from.x + std::sin(radians(area.yaw)), from.z + std::cos(radians(area.yaw))}) -
      at.x;
  if (const auto* ray = std::get_if<Ray>(&area.shape)) {
    const double length = in_metres(ray->length);
    const Spot to{at.x + (length * std::cos(radians(area.pitch)) * facing),
                  at.z + (length * std::sin(radians(area.pitch)))};
    return stadium(at, to, in_metres(ray->radius));
  }
  const Ring footprint = outline_of(area).front();
  if (!area.height) return section.silhouette(footprint, around.least.z, around.most.z);
  const double slope = std::tan(radians(area.pitch)) * facing;
  const double level = at.z - (at.x * slope);
  return section.silhouette(footprint, level + in_metres(area.height->low),
                            level + in_metres(area.height->high), slope);
}

void cut_walls(std::span<const Wall> walls, const Section& section, const Extent& around,
               SideView& view) {
  for (const Wall& wall : walls) {
    const auto corner = [&](std::size_t i) {
      return spot_of({wall.points[i].x, {}, wall.points[i].z});
    };
    const double low = std::max(in_metres(wall.base), around.least.z);
    const double high = std::min(in_metres(wall.top), around.most.z);
    const double radius = std::max(in_metres(wall.thickness) / 2, 0.01);
    for (std::size_t i = wall.points.size() == 1 ? 0 : 1; i < wall.points.size() && low < high;
         ++i) {
      const Ring ends = section.crossings(stadium(corner(i == 0 ? 0 : i - 1), corner(i), radius));
      if (ends.empty()) continue;
      const double from = ends.front().x;
      const double to = ends.back().x;
      const Ring cut{{from, low}, {to, low}, {to, high}, {from, high}};
      if (around.overlaps(cut)) view.walls.push_back(cut);
    }
  }
}

void cut_map(const MapData& data, const Section& section, const Extent& around, SideView& view) {
  const auto cut = [&](MapFace face, std::vector<Ring>& lines) {
    const auto [a, b, c] =
        std::array{data.points[face[0]], data.points[face[1]], data.points[face[2]]};
    const Ring line = section.crossings({spot_of(a), spot_of(b), spot_of(c)},
                                        std::array{in_metres(a.y), in_metres(b.y), in_metres(c.y)});
    if (!line.empty() && around.overlaps(line)) lines.push_back(line);
  };
  for (const MapFace face : data.solids) cut(face, view.solids);
  for (const Floor& floor : data.floors) {
    for (const MapFace face : floor.surface) cut(face, view.floors);
  }
}

Spot middle_of_ring(const Ring& ring) {
  Extent extent;
  extent.hold(ring);
  return {(extent.least.x + extent.most.x) / 2, (extent.least.z + extent.most.z) / 2};
}

Section section_for(const Explanation& found, const Nearby& nearby, const Evidence& strike) {
  const std::vector<Area> areas = areas_in_space(found, strike);
  const bool is_line = !areas.empty() && std::holds_alternative<Ray>(areas.front().shape);
  const bool climbs = !areas.empty() && areas.front().pitch != Angle{};
  // Only from straight across does a pitched area have its true outline.
  if (is_ray_strike(found, strike) || ((is_line || climbs) && nearby.finding != Finding::shielded))
    return {areas.front().at, areas.front().yaw};
  return {strike.origin, bearing(strike.origin, nearby.seen.at)};
}

SideView view_from_side(const Explanation& found, const Nearby& nearby, const Evidence& strike) {
  const Section section = section_for(found, nearby, strike);
  SideView view{.target = nearby.entity,
                .finding = nearby.finding,
                .seen = silhouette_of(nearby.seen, section),
                .now = silhouette_of(nearby.now, section)};
  if (found.caster) view.caster = silhouette_of(*found.caster, section);
  if (const auto point = impact_on(found, nearby, strike)) view.impact = section.place(*point);
  if (nearby.finding == Finding::shielded && !is_ray_strike(found, strike))
    view.sight = Ring{section.place(strike.origin), middle_of_ring(view.seen)};

  // Enough room round the target for the area that missed it.
  const Spot middle = middle_of_ring(view.seen);
  const double gap = 0.5 + std::max(-nearby.margin / 1000, 0.0);
  view.extent.hold(view.seen);
  view.extent.hold({section.place(strike.origin)});
  if (view.caster) view.extent.hold(*view.caster);
  if (height_cause(found, nearby, strike) == HeightCause::passed)
    view.extent.hold(stadium(middle, middle, gap));

  const auto [least, most] = view.extent;
  const double beyond = 4 + (3 * std::max(most.x - least.x, most.z - least.z));
  const Extent around{{least.x - beyond, least.z - beyond}, {most.x + beyond, most.z + beyond}};
  for (const Area& area : areas_in_space(found, strike))
    view.areas.push_back(silhouette_of(area, section, around));
  cut_walls(found.walls, section, around, view);
  if (found.game->map) {
    cut_map(data_of(*found.game->map), section, around, view);
  } else if (found.game->gravity > Speed{}) {
    view.floors.push_back({{around.least.x, 0}, {around.most.x, 0}});
  }
  return view;
}

}  // namespace

std::optional<SideView> side_view_of(const Explanation& found) {
  const auto* hit = std::get_if<Hit>(&found.subject.event);
  for (const bool only_victim : {true, false}) {
    for (const Evidence* strike : strikes_shown(found)) {
      for (const Nearby& nearby : strike->nearby) {
        if (only_victim && (hit == nullptr || hit->victim != nearby.entity)) continue;
        if (height_cause(found, nearby, *strike) != HeightCause::none)
          return view_from_side(found, nearby, *strike);
      }
    }
  }
  return std::nullopt;
}

}  // namespace riposte::review
