#include "terrain/paths/flight.hpp"

namespace riposte {

// It tries the lines of its top, its bottom and its sides.
bool can_fly_straight(Navigator& navigator, Position from, Position to) {
  const Terrain& terrain = navigator.terrain();
  const auto [radius, low, high] = navigator.hull();
  navigator.work += 32;
  const Vec way = offset(from, to);
  const Vec aside = length(way) > 0 ? Vec{way.z, -way.x} * (radius / length(way)) : Vec{radius, 0};
  const double middle = (low + high) / 2;
  const std::array edges{Vec3{0, low + 50, 0}, Vec3{0, high, 0}, at_height(aside, middle),
                         at_height(aside * -1, middle)};
  return std::ranges::none_of(
             edges,
             [&](Vec3 edge) { return terrain.cuts(shifted3(from, edge), shifted3(to, edge)); }) &&
         (terrain.map() != nullptr || navigator.wall_between(from, to) == nullptr);
}

FoundPath find_flight(Navigator& navigator, Position from, Position to, std::int64_t most_work) {
  const Terrain& terrain = navigator.terrain();
  const bool in_bounds = terrain.in_bounds(to);
  to = terrain.clamped(to);
  // Whoever gave the point may not have known the ground's height.
  if (terrain.map() == nullptr) {
    to.y = std::max(to.y, Length{});
  } else if (const auto floor = terrain.map()->floors.level_with(to)) {
    bool is_over_one = false;
    terrain.map()->floors.for_each_at(to,
                                      [&](FloorPoint point) { is_over_one |= point.at.y <= to.y; });
    if (!is_over_one || std::abs(real(floor->at.y) - real(to.y)) < 300)
      to.y = std::max(to.y, floor->at.y);
  }
  if (can_fly_straight(navigator, from, to)) return {{{from}, {to}}, in_bounds};
  for (const Length rise : {0.5_m, 1_m, 2_m, 4_m, 8_m, 16_m}) {
    const Length height = std::min(std::max(from.y, to.y) + rise, max_coordinate);
    const Position up{from.x, height, from.z};
    const Position over{to.x, height, to.z};
    if (can_fly_straight(navigator, from, up) && can_fly_straight(navigator, up, over) &&
        can_fly_straight(navigator, over, to))
      return {{{from}, {up}, {over}, {to}}, in_bounds};
  }
  FoundPath path = find_path(navigator, from, to, most_work);
  if (path.waypoints.empty() || path.unfinished) return path;
  // A walker's path ends on the ground, and it flies the rest from as early as it can.
  const auto last = std::ranges::find_if(path.waypoints, [&](const Waypoint& waypoint) {
    return can_fly_straight(navigator, waypoint.at, to);
  });
  if (last == path.waypoints.end()) {
    path.reaches &= distance3(path.waypoints.back().at, to) < 1000;
    return path;
  }
  path.waypoints.erase(last + 1, path.waypoints.end());
  path.waypoints.push_back({to});
  path.reaches = in_bounds;
  return path;
}

}  // namespace riposte
