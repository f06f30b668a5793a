#include "terrain/paths/nav_mesh.hpp"

#include <map>
#include <numeric>

namespace riposte {

NavMesh::NavMesh(const MapData& data, const FloorIndex& floors) : floors_(&floors), starts_{0} {
  // The floor and the place of each edge that is still to find its twin.
  std::map<std::pair<PointIndex, PointIndex>, std::pair<std::uint32_t, std::size_t>> unmatched;
  for (std::uint32_t floor = 0; floor < data.floors.size(); ++floor) {
    const auto& [corners, surface, headroom] = data.floors[floor];
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const PointIndex from = corners[i];
      const PointIndex to = corners[(i + 1) % corners.size()];
      FloorEdge edge{data.points[from], data.points[to], no_floor, Length(-1)};
      if (const auto twin = unmatched.extract({to, from})) {
        const auto [other, place] = twin.mapped();
        edge.beyond = other;
        edge.headroom = data.floors[other].headroom;
        edges_[place].beyond = floor;
        edges_[place].headroom = headroom;
      } else {
        unmatched.try_emplace({from, to}, floor, edges_.size());
      }
      edges_.push_back(edge);
    }
    starts_.push_back(static_cast<std::uint32_t>(edges_.size()));
    headrooms_.push_back(headroom);
    distinct_headrooms_.insert(headroom);
  }
}

Length NavMesh::headroom_class(Length headroom) const {
  const auto enough = distinct_headrooms_.lower_bound(headroom);
  return enough == distinct_headrooms_.begin() ? Length{} : *std::prev(enough) + Length(1);
}

std::vector<std::uint32_t> NavMesh::islands(
    Clearance needed, std::span<const std::array<std::uint32_t, 2>> joined) const {
  std::vector<std::uint32_t> roots(size());
  std::iota(roots.begin(), roots.end(), 0U);
  const auto root_of = [&](std::uint32_t floor) {
    while (roots[floor] != floor) floor = roots[floor] = roots[roots[floor]];
    return floor;
  };
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax({root_of(a), root_of(b)});
    roots[high] = low;
  };
  for (std::uint32_t floor = 0; floor < size(); ++floor) {
    for (const FloorEdge& edge : edges_of(floor)) {
      if (admits(floor, needed) && !edge.stops(needed)) join(floor, edge.beyond);
    }
  }
  for (const auto [a, b] : joined) join(a, b);
  for (std::uint32_t floor = 0; floor < size(); ++floor) roots[floor] = root_of(floor);
  return roots;
}

std::optional<FloorPoint> NavMesh::locate(Position at, double reach, Clearance needed,
                                          FloorHint* hint) const {
  const auto stood_on = hint != nullptr ? floors_->only_floor(at, {}, *hint) : std::nullopt;
  auto point = stood_on ? FloorPoint{at, stood_on->floor} : floors_->level_with(at);
  if (!point || std::abs(real(point->at.y) - real(at.y)) > reach) return std::nullopt;
  // The index is 2 mm generous, so the point may be a neighbour's.
  for (int hops = 0; hops < 8; ++hops) {
    const std::span<const FloorEdge> edges = edges_of(point->floor);
    const auto outside = std::ranges::find_if(
        edges, [&](const FloorEdge& edge) { return side_of(edge.from, edge.to, at) < 0; });
    if (outside == edges.end() || outside->beyond == no_floor) break;
    point->floor = outside->beyond;
  }
  return admits(point->floor, needed) ? point : std::nullopt;
}

std::span<const std::uint32_t> NavMesh::spread(std::uint32_t first, Clearance needed,
                                               const auto& crosses) const {
  static thread_local std::pair<Marks, std::vector<std::uint32_t>> memory;
  auto& [reached, floors] = memory;
  reached.reset(size());
  reached.add(first);
  floors.assign(1, first);
  for (std::size_t next = 0; next < floors.size(); ++next) {
    for (const FloorEdge& edge : edges_of(floors[next])) {
      const bool is_known = !edge.stops(needed) && reached.has(edge.beyond);
      if (!is_known && crosses(edge) && reached.add(edge.beyond)) floors.push_back(edge.beyond);
    }
  }
  return floors;
}

std::span<const std::uint32_t> NavMesh::floors_touching(FloorPoint point, Clearance needed) const {
  return spread(point.floor, needed, [&](const FloorEdge& edge) {
    return !edge.stops(needed) && side_of(edge.from, edge.to, point.at) == 0 &&
           dot(offset(point.at, edge.from), offset(point.at, edge.to)) <= 0;
  });
}

bool NavMesh::is_clear(FloorPoint from, FloorPoint to, Clearance needed, std::int64_t& work) const {
  const double radius = real(needed.radius);
  const Vec way = offset(from.at, to.at);
  const double span = length(way);
  const Rotation turn = span > 0 ? Rotation{way.x / span, way.z / span} : Rotation{};
  bool blocked = false;
  const auto reached = spread(from.floor, needed, [&](const FloorEdge& edge) {
    if (blocked) return false;
    // The line runs straight ahead in this frame.
    const Segment seen{turn.to_local(offset(from.at, edge.from)),
                       turn.to_local(offset(from.at, edge.to))};
    const auto [left, right] = std::minmax(seen.from.x, seen.to.x);
    const auto [back, front] = std::minmax(seen.from.z, seen.to.z);
    if (std::max({left, -right, -front, back - span}) >= radius) return false;
    const bool alongside = back >= 0 && front <= span;
    if (!alongside && distance(seen, closest_to_segment({{}, {0, span}}, seen)) >= radius)
      return false;
    blocked = edge.stops(needed);
    return !blocked;
  });
  work += std::ssize(reached);
  return !blocked && std::ranges::find(reached, to.floor) != reached.end();
}

std::optional<Vec> NavMesh::way_out(FloorPoint point, Clearance needed) const {
  const double radius = real(needed.radius);
  double nearest = radius;
  std::optional<Vec> way;
  spread(point.floor, needed, [&](const FloorEdge& edge) {
    const Segment line{offset(point.at, edge.from), offset(point.at, edge.to)};
    const Vec foot = closest_point(line, {});
    const double apart = length(foot);
    if (apart >= radius || !edge.stops(needed)) return apart < radius;
    if (apart >= nearest) return false;
    nearest = apart;
    // A point on the border, or a hair past it, has no way of its own to go.
    const Vec along = line.to - line.from;
    way = apart > 3 ? foot * ((apart - radius) / apart)
                    : Vec{-along.z, along.x} * ((radius + apart) / length(along));
    return false;
  });
  return way;
}

}  // namespace riposte
