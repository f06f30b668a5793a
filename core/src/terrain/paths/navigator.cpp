#include "terrain/paths/navigator.hpp"
#include "geometry/stride.hpp"

namespace riposte {
namespace {

constexpr std::int32_t radius_class = 50;
/// A point that is no further than this from a floor means that floor.
constexpr std::int64_t near_floor = 2000;
constexpr double any_height = 4e9;

}  // namespace

Walker walker_of(Hull hull, const Game& game) {
  if (!game.map) return {hull};
  const MapIndex& map = game.map->index();
  const auto beyond_baked = static_cast<std::int32_t>(hull.radius) - map.data.radius.count;
  const Length radius(std::max((beyond_baked + radius_class - 1) / radius_class * radius_class,
                               static_cast<std::int32_t>(least_clearance)));
  const Length headroom = Length(static_cast<std::int32_t>(hull.high)) - map.data.step;
  const Clearance needed{radius, map.mesh.headroom_class(headroom)};
  // The largest that shares the graph, less what sliding keeps between a body and an edge.
  const Hull largest{real(needed.radius + map.data.radius) - 2, 0,
                     real(needed.headroom + map.data.step)};
  const auto fits = [&](Position from, Position to) {
    to.y = from.y;
    return Terrain({}, {}, game.map).slide(from, to, largest, AtWall::stop) == to;
  };
  return {hull, &map.graphs.find(map.mesh, map.data, needed, game.links, fits)};
}

std::optional<FloorPoint> Navigator::locate(Position at, double reach, FloorHint* hint) const {
  if (!terrain_->in_bounds(at)) return std::nullopt;
  if (graph() == nullptr) return FloorPoint{at};
  return terrain_->map()->mesh.locate(at, reach, graph()->needed(), hint);
}

bool Navigator::keeps_to_floors(FloorPoint from, FloorPoint to) {
  return graph() == nullptr || terrain_->map()->mesh.is_clear(from, to, graph()->needed(), work);
}

const WallPiece* Navigator::wall_between(Position from, Position to) {
  const Segment line{{}, offset(from, to)};
  const WallPiece* first = nullptr;
  double soonest = 0;
  terrain_->for_each_wall_near(
      from, to, hull().radius + least_clearance, [&](const WallPiece& piece) {
        ++work;
        const Segment wall = piece.seen_from(from);
        const double clearance = clearance_of(piece, hull());
        if (gap_from_line(line, wall) > clearance) return;
        const Vec nearest = closest_to_segment(line, wall);
        if (distance(wall, nearest) >= clearance ||
            (first != nullptr && length(nearest) >= soonest))
          return;
        Position there =
            interpolate({from}, {to}, nearest_whole(share_along(line, nearest) * 4096), 4096).at;
        there = locate(there, any_height).value_or(FloorPoint{there}).at;
        if (!in_the_way(piece, there, hull())) return;
        first = &piece;
        soonest = length(nearest);
      });
  return first;
}

bool Navigator::can_go_straight(Position from, Position to, FloorHint from_hint,
                                FloorHint to_hint) {
  const auto start = locate(from, near_floor, &from_hint);
  const auto end =
      locate(graph() == nullptr ? Position{to.x, from.y, to.z} : to, near_floor, &to_hint);
  return start && end && is_clear(*start, *end);
}

std::optional<Vec> Navigator::way_off_walls(Position at, Position side) {
  std::optional<Vec> way;
  terrain_->for_each_wall_near(
      at, at, hull().radius + least_clearance, [&](const WallPiece& piece) {
        ++work;
        const Segment wall = piece.seen_from(at);
        Vec away = closest_point(wall, {}) * -1;
        const double depth = clearance_of(piece, hull()) - length(away);
        if (depth <= (way ? length(*way) : 0) || !in_the_way(piece, at, hull())) return;
        if (length(away) < 1) {
          const Vec along = wall.to - wall.from;
          const Vec toward = offset(at, side);
          away = length(along) > 0 ? Vec{-along.z, along.x} : toward;
          away = length(away) == 0 ? Vec{1, 0} : away * (dot(away, toward) < 0 ? -1 : 1);
        }
        way = away * (depth / length(away));
      });
  return way;
}

std::optional<FloorPoint> Navigator::room_near(FloorPoint point, Position side) {
  const bool on_map = graph() != nullptr;
  const auto room = push_clear(on_map ? &terrain_->map()->mesh : nullptr, point,
                               on_map ? graph()->needed() : Clearance{}, [&](Position at) {
                                 work += 8;
                                 return way_off_walls(at, side);
                               });
  return room && terrain_->in_bounds(room->at) ? room : std::nullopt;
}

std::optional<FloorPoint> Navigator::nearest_on_plane(Position at, Position side) {
  at = terrain_->clamped(at);
  std::optional<FloorPoint> best = room_near({at}, side);
  // Among several walls, the nearest way out of each need not lead out of all.
  for (std::int32_t range = 250; !best && range <= 64'000; range *= 2) {
    for (Angle yaw; yaw < full_turn; yaw += 45_deg) {
      const Position seed = terrain_->clamped(shifted(at, rotation(yaw).forward() * range));
      const auto room = room_near({seed}, side);
      if (room && (!best || distance3(at, room->at) < distance3(at, best->at))) best = room;
    }
  }
  return best;
}

std::optional<FloorPoint> Navigator::nearest_within(Position at, std::int64_t range, Position side,
                                                    std::optional<std::uint32_t> island) {
  // A wider search must get past the seeds that failed in a narrower one.
  const auto most_tries =
      static_cast<std::size_t>(48 * std::clamp<std::int64_t>(range / near_floor, 1, 64));
  const auto is_wanted = [&](FloorPoint point) {
    return terrain_->map()->mesh.admits(point.floor, graph()->needed()) &&
           (!island || graph()->island_of(point.floor) == *island);
  };
  std::vector<FloorPoint> seeds;
  terrain_->map()->floors.list_near(at, range, seeds);
  work += 4 * std::ssize(seeds);
  std::erase_if(seeds, [&](FloorPoint seed) {
    return !is_wanted(seed) || distance3(at, seed.at) > static_cast<double>(range);
  });
  std::ranges::sort(seeds, {}, [&](FloorPoint seed) {
    return std::tuple(distance3(at, seed.at), seed.floor, seed.at.x, seed.at.y, seed.at.z);
  });
  std::optional<FloorPoint> best;
  for (const FloorPoint seed : std::span(seeds).first(std::min(seeds.size(), most_tries))) {
    if (best && distance3(at, seed.at) + corner_excess >= distance3(at, best->at)) break;
    const auto room = room_near(locate(seed.at, near_floor).value_or(seed), side);
    if (room && is_wanted(*room) && (!best || distance3(at, room->at) < distance3(at, best->at)))
      best = room;
  }
  return best;
}

std::optional<FloorPoint> Navigator::room_within(Position at, Position side, std::int64_t range) {
  at = terrain_->clamped(at);
  const auto point = locate(at, near_floor);
  auto room = point ? room_near(*point, side) : std::nullopt;
  if (!room)
    room = graph() != nullptr ? nearest_within(at, range, side, {}) : nearest_on_plane(at, side);
  return room && length(offset(at, room->at)) <= static_cast<double>(range) ? room : std::nullopt;
}

std::optional<FloorPoint> Navigator::nearest_room(Position at, Position side,
                                                  std::optional<std::uint32_t> island) {
  if (graph() == nullptr) return nearest_on_plane(at, side);
  at = terrain_->clamped(at);
  const auto in_place = [&](double reach) {
    const auto point = island ? std::nullopt : locate(at, reach);
    return point ? room_near(*point, side) : std::nullopt;
  };
  if (const auto room = in_place(near_floor)) return room;
  if (const auto room = nearest_within(at, near_floor, side, island)) return room;
  // Whoever gave the point may not have known the floor's height.
  if (const auto room = in_place(any_height)) return room;
  for (std::int64_t range = 4 * near_floor; range < 16 * std::int64_t{max_coordinate.count};
       range *= 4) {
    if (const auto room = nearest_within(at, range, side, island)) return room;
  }
  return std::nullopt;
}

}  // namespace riposte
