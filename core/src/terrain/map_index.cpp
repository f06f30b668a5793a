#include "terrain/map_index.hpp"

namespace riposte {
namespace {

std::vector<Barrier> barriers_of(const MapData& data) {
  std::vector<Barrier> barriers;
  barriers.reserve(data.edges.size());
  for (const auto& [from, to, low, high] : data.edges)
    barriers.push_back({data.points[from], data.points[to], low, high});
  return barriers;
}

std::vector<Bounds> boxes_of(std::span<const Barrier> barriers) {
  std::vector<Bounds> boxes;
  for (const Barrier& barrier : barriers)
    boxes.push_back(bounds_round(std::array{barrier.from, barrier.to}));
  return boxes;
}

DistanceField distances_to(std::span<const Barrier> barriers) {
  std::vector<Segment> lines;
  for (const Barrier& barrier : barriers) lines.push_back(barrier.seen_from({}));
  return {lines, boxes_of(barriers)};
}

}  // namespace

MapIndex::MapIndex(MapData sound)
    : data(std::move(sound)),
      barriers(barriers_of(data)),
      barrier_grid(boxes_of(barriers)),
      barrier_distances(distances_to(barriers)) {}

const MapData& data_of(const Map& map) { return map.index().data; }

std::optional<double> first_solid(const Map& map, Position from, Position to) {
  const auto hit = map.index().solids.first_hit(from, to);
  return hit ? std::optional(hit->share) : std::nullopt;
}

std::optional<Length> floor_under(const Map& map, Position at) {
  std::optional<Length> highest;
  map.index().floors.for_each_at(at, [&](FloorPoint point) {
    if (point.at.y <= at.y) highest = std::max(highest.value_or(point.at.y), point.at.y);
  });
  return highest;
}

std::vector<std::uint32_t> islands_of(const Map& map) { return map.index().mesh.islands({}, {}); }

}  // namespace riposte
