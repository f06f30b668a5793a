#include "tools/review/heights.hpp"

#include <algorithm>
#include <cmath>

#include "base/match.hpp"
#include "riposte/map_data.hpp"
#include "tools/review/outline.hpp"

namespace riposte::review {
namespace {

template <class Kind>
bool is_delivered_by(const Explanation& found, const Evidence& strike) {
  return strike.strike && std::holds_alternative<Kind>(
                              (*found.game)[strike.cast.skill].strikes[*strike.strike].delivery);
}

/// Whether it would have met the map just past its end, and from above would have gone on to the
/// body.
bool map_stopped(const Map& map, Area leg, const Body& body) {
  constexpr double just_past = 20;
  auto* ray = std::get_if<Ray>(&leg.shape);
  if (ray == nullptr) return false;
  // A short leg's direction is known only roughly, so the line starts at the leg's own start.
  const auto part = [&](double share) {
    return Length(static_cast<std::int32_t>((ray->length.count + just_past) * share));
  };
  const Position way{{}, part(std::sin(radians(leg.pitch))), part(std::cos(radians(leg.pitch)))};
  if (!first_solid(map, leg.at, carried(Pose{way}, {leg.at, leg.yaw}).at)) return false;
  ray->length = max_size;
  return judge(flattened(leg), body).hit;
}

HeightCause cause_of_miss(const Explanation& found, const Body& body, const Evidence& strike) {
  const std::vector<Area> areas = areas_in_space(found, strike);
  const auto touches = [&](const Area& area) { return judge(area, body).hit; };
  if (std::ranges::any_of(areas, touches)) return HeightCause::none;
  if (std::ranges::any_of(strike.areas, touches, flattened)) return HeightCause::passed;
  const bool stopped = found.game->map && is_delivered_by<Projectile>(found, strike) &&
                       !areas.empty() && map_stopped(*found.game->map, areas.back(), body);
  return stopped ? HeightCause::map_stopped : HeightCause::none;
}

}  // namespace

Area flattened(Area area) {
  if (const auto* ray = std::get_if<Ray>(&area.shape)) {
    const auto along = static_cast<std::int32_t>(ray->length.count * std::cos(radians(area.pitch)));
    area.shape = Capsule{Length(std::max(along, 1)), std::max(ray->radius, Length{1})};
  } else if (const auto* sphere = std::get_if<Sphere>(&area.shape)) {
    area.shape = Circle{sphere->radius};
  }
  area.height.reset();
  area.pitch = {};
  return area;
}

std::vector<Area> areas_in_space(const Explanation& found, const Evidence& strike) {
  const bool flies = is_delivered_by<Projectile>(found, strike);
  const bool is_range = !strike.strike || is_delivered_by<Chain>(found, strike);
  std::vector<Area> areas = strike.areas;
  for (Area& area : areas) {
    area.shape = match(
        area.shape, [&](Capsule c) { return flies ? AreaShape(Ray{c.length, c.radius}) : c; },
        [&](Circle c) { return is_range ? AreaShape(Sphere{c.radius}) : c; },
        [&](Sector s) { return is_range ? AreaShape(Sphere{s.radius}) : s; },
        [](const auto& other) { return AreaShape(other); });
  }
  return areas;
}

bool is_ray_strike(const Explanation& found, const Evidence& strike) {
  return is_delivered_by<Zone>(found, strike) && !strike.areas.empty() &&
         std::holds_alternative<Ray>(strike.areas.front().shape);
}

std::optional<Position> impact_on(const Explanation& found, const Nearby& nearby,
                                  const Evidence& strike) {
  if (nearby.finding != Finding::hit || !is_delivered_by<Zone>(found, strike)) return std::nullopt;
  for (const Area& area : strike.areas) {
    if (const auto point = impact(area, nearby.seen)) return point;
  }
  return std::nullopt;
}

HeightCause height_cause(const Explanation& found, const Nearby& nearby, const Evidence& strike) {
  if (nearby.finding == Finding::missed) return cause_of_miss(found, nearby.seen, strike);
  if (!found.cover) return HeightCause::none;
  const Cover& cover = *found.cover;
  const auto shields = [&](const Ground& ground) {
    return is_ray_strike(found, strike) ? ground.shields(strike.areas.front(), nearby.seen)
                                        : ground.shields(strike.origin, nearby.seen);
  };
  if (nearby.finding == Finding::shielded) {
    if (shields(cover.endless_walls)) return HeightCause::none;
    if (shields(cover.walls)) return HeightCause::wall_shields;
    return shields(cover.map) ? HeightCause::map_shields : HeightCause::none;
  }
  if (nearby.finding != Finding::hit || strike.areas.empty()) return HeightCause::none;
  if (shields(cover.walls_from_above) && !shields(cover.walls)) return HeightCause::cleared_wall;
  return strike.areas.front().pitch != Angle{} ? HeightCause::aimed : HeightCause::none;
}

}  // namespace riposte::review
